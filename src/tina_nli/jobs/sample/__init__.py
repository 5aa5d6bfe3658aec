"""The demo's model-written, model-labelled pairs. The test files share no scene with train.tsv."""
