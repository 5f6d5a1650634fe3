// What newer toolkits removed and old code still uses.

#if __CUDACC_VER_MAJOR__ >= 13
extern "C" {
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config);
}

// These took a device's number where they now take a cudaMemLocation.
template <class = void>
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int device,
                                 cudaStream_t stream = 0);
template <class = void>
cudaError_t cudaMemAdvise(const void *devPtr, size_t count,
                          cudaMemoryAdvise advice, int device);
#endif

// Texture and surface references.
#if __CUDACC_VER_MAJOR__ >= 12
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
};

// Newer code has variables of these names. So they are out of sight here, and
// Lenience.cpp finds them where the name means nothing else.
namespace __cuda_tidy_removed {
template <class __T, int = cudaTextureType1D,
          cudaTextureReadMode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
};
template <class __T, int = 1>
struct __attribute__((device_builtin_surface_type)) surface {
  __host__ __device__ operator cudaSurfaceObject_t() const;
};

template <class __T, cudaTextureReadMode> struct __texel {
  typedef __T type;
};
template <class __T> struct __texel<__T, cudaReadModeNormalizedFloat> {
  template <class __V>
  static auto __widen(__V __v, int, int) -> decltype(__v.w, float4());
  template <class __V>
  static auto __widen(__V __v, int, long) -> decltype(__v.y, float2());
  static float __widen(...);
  typedef decltype(__widen(__T(), 0, 0)) type;
};
} // namespace __cuda_tidy_removed

#define __CUDA_TIDY_FETCH(__name)                                              \
  template <class __T, int __D, cudaTextureReadMode __M, class... __At>        \
  __device__ typename __cuda_tidy_removed::__texel<__T, __M>::type __name(     \
      __cuda_tidy_removed::texture<__T, __D, __M>, __At...);
__CUDA_TIDY_FETCH(tex1Dfetch)
__CUDA_TIDY_FETCH(tex1D)
__CUDA_TIDY_FETCH(tex2D)
__CUDA_TIDY_FETCH(tex3D)
__CUDA_TIDY_FETCH(tex1DLayered)
__CUDA_TIDY_FETCH(tex2DLayered)
__CUDA_TIDY_FETCH(texCubemap)
#undef __CUDA_TIDY_FETCH

#define __CUDA_TIDY_BIND(__name)                                               \
  template <class... __Args> cudaError_t __name(__Args...);
__CUDA_TIDY_BIND(cudaBindTextureToArray)
__CUDA_TIDY_BIND(cudaBindSurfaceToArray)
__CUDA_TIDY_BIND(cudaBindTexture)
__CUDA_TIDY_BIND(cudaBindTexture2D)
__CUDA_TIDY_BIND(cudaUnbindTexture)
#undef __CUDA_TIDY_BIND
#endif
