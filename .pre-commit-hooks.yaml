- id: cuda-tidy
  name: cuda-tidy
  description: Finds faults in CUDA code with no GPU.
  entry: scripts/hook
  language: script
  types_or: [cuda, c, c++]
  # cuda-tidy runs its own workers, and shows a header's finding once.
  require_serial: true
