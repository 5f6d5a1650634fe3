- id: cuda-tidy
  name: cuda-tidy
  description: Finds faults in CUDA code with no GPU.
  entry: scripts/hook
  language: script
  # Not every release of pre-commit has a type for .cuh.
  files: '(?i)\.(cu|cuh|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tcc|tpp|txx)$'
  # cuda-tidy runs its own workers, and shows a header's finding once.
  require_serial: true
