// CUB's block collectives touch their storage and wait only as their headers do.
// RUN: %check %s cuda-shared-race,cuda-divergent-barrier

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_run_length_decode.cuh>

__global__ void decodesTwice(const int *values, const unsigned *offsets, int *out) {
  using Decode = cub::BlockRunLengthDecode<int, 128, 1, 1>;
  __shared__ Decode::TempStorage storage;
  int value[1] = {values[threadIdx.x]}, item[1];
  unsigned offset[1] = {offsets[threadIdx.x]};
  Decode first(storage, value, offset);
  first.RunLengthDecode(item, 0);
  if (threadIdx.x < 5)
    first.RunLengthDecode(item, 128);
  Decode second(storage, item, offset); // CHECK: :[[@LINE]]:10: warning: 'storage' is overwritten here
}

template <cub::BlockHistogramAlgorithm Way> using Histogram = cub::BlockHistogram<unsigned char, 128, 1, 128, Way>;

__global__ void countsWithAtomics() {
  __shared__ Histogram<cub::BLOCK_HISTO_ATOMIC>::TempStorage storage;
  __shared__ unsigned bins[128];
  unsigned char letter[1] = {1};
  Histogram<cub::BLOCK_HISTO_ATOMIC> histogram(storage);
  histogram.Histogram(letter, bins);
  if (threadIdx.x < 5)
    histogram.Composite(letter, bins);
}

__global__ void countsBySorting() {
  __shared__ Histogram<cub::BLOCK_HISTO_SORT>::TempStorage storage;
  __shared__ unsigned bins[128];
  unsigned char letter[1] = {1};
  Histogram<cub::BLOCK_HISTO_SORT> histogram(storage);
  histogram.InitHistogram(bins);
  histogram.Composite(letter, bins);
  histogram.Composite(letter, bins); // CHECK: :[[@LINE]]:13: warning: 'storage' is overwritten here
}

__global__ void loadsDirectly(const int *in) {
  using Load = cub::BlockLoad<int, 128, 1, cub::BLOCK_LOAD_STRIPED>;
  __shared__ Load::TempStorage storage;
  int item[1];
  if (threadIdx.x < 5)
    Load(storage).Load(in, item);
}

void launch(const int *in, const unsigned *offsets, int *out) {
  decodesTwice<<<1, 128>>>(in, offsets, out);
  countsWithAtomics<<<1, 128>>>();
  countsBySorting<<<1, 128>>>();
  loadsDirectly<<<1, 128>>>(in);
}
