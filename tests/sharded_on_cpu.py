"""`tina train` with real FSDP sharding on CPU ranks. Accelerate offers it only on GPUs."""

import sys
from functools import partial

import torch.distributed.fsdp
from accelerate.utils import DistributedType, FullyShardedDataParallelPlugin
from torch.distributed.device_mesh import init_device_mesh

from tina_nli.cli import main
from tina_nli.jobs import train


def sharded_accelerator(*arguments, start=train.start_accelerator):
    accelerator = start(*arguments)
    accelerator.state.distributed_type = DistributedType.FSDP
    accelerator.state.fsdp_plugin = FullyShardedDataParallelPlugin(
        fsdp_version=2, auto_wrap_policy="transformer_based_wrap", cpu_ram_efficient_loading=False
    )
    mesh = init_device_mesh("cpu", (accelerator.num_processes,))
    torch.distributed.fsdp.fully_shard = partial(_on_mesh, torch.distributed.fsdp.fully_shard, mesh)
    return accelerator


def _on_mesh(shard, cpu_mesh, module, **options):
    print("sharding", type(module).__name__, file=sys.stderr)
    return shard(module, **options | {"mesh": cpu_mesh})


if __name__ == "__main__":
    train.start_accelerator = sharded_accelerator
    sys.exit(main(["train", *sys.argv[1:]]))
