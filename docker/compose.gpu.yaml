# Give this after compose.yaml to score and train on NVIDIA GPUs.
x-gpu: &gpu
  image: toxmark:cuda
  build:
    args: { TORCH_INDEX: "" }
  deploy:
    resources:
      reservations:
        devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]

services:
  scorer: *gpu
  scoring: *gpu
  training: *gpu
