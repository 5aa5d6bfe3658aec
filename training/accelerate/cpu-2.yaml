# Two CPU ranks. Only the MULTI_GPU launcher starts several processes without MPI.
# On a machine that has a GPU, also set ACCELERATE_USE_CPU=true.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: "no"
num_machines: 1
num_processes: 2
main_process_ip: 127.0.0.1
main_process_port: 29500
use_cpu: false
