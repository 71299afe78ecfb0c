"""What each CUDA package needs in order to use Heddle's files, and none of NVIDIA's."""
