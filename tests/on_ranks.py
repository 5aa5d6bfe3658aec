"""Several `tina` commands in one launch, given as JSON. A launch takes far longer than a tiny run.

With `--sharded` they run under real FSDP on CPU ranks, which Accelerate offers only on GPUs.
"""

import json
import os
import sys
from functools import partial

import torch.distributed.fsdp
from accelerate.utils import DistributedType, FullyShardedDataParallelPlugin
from torch.distributed.device_mesh import init_device_mesh

from tina_nli.cli import main
from tina_nli.models.classifying import ClassifierPredictor
from tina_nli.training import run


def sharded_accelerator(*arguments, start=run.start_accelerator):
    os.environ["ACCELERATE_USE_FSDP"] = "false"
    accelerator = start(*arguments)
    accelerator.state.distributed_type = DistributedType.FSDP
    accelerator.state.fsdp_plugin = FullyShardedDataParallelPlugin(
        fsdp_version=2, auto_wrap_policy="transformer_based_wrap", cpu_ram_efficient_loading=False
    )
    # As a user's own config may set them. transformers then loads weights on the first rank only.
    os.environ.update(ACCELERATE_USE_FSDP="true", FSDP_CPU_RAM_EFFICIENT_LOADING="true")
    torch.distributed.fsdp.fully_shard = partial(on_cpu_mesh, accelerator.num_processes)
    return accelerator


def on_cpu_mesh(ranks, module, shard=torch.distributed.fsdp.fully_shard, **options):
    sys.stderr.write(f"sharding {type(module).__name__}\n")
    return shard(module, **options | {"mesh": init_device_mesh("cpu", (ranks,))})


def counted(predictor, pairs, call=ClassifierPredictor.__call__):
    sys.stderr.write(f"scoring {len(pairs)} rows\n")
    return call(predictor, pairs)


if __name__ == "__main__":
    if "--count" in sys.argv:
        ClassifierPredictor.__call__ = counted
    if "--sharded" in sys.argv:
        run.start_accelerator = sharded_accelerator
    sys.exit(next(filter(None, map(main, json.loads(sys.argv[-1]))), 0))
