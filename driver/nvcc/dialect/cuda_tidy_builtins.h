// What nvcc declares and Clang does not. Nothing is compiled, so nothing needs
// a body. Templates give way to any overload that Clang or the user has.

// A kernel with __block_size__ is launched with a grid alone.
extern dim3 __cuda_tidy_declared_block;
extern "C" unsigned
__cudaPushCallConfiguration(dim3, dim3 = __cuda_tidy_declared_block, size_t,
                            void *);

// On the host too, nvcc has min, max and the math functions of the device.
template <class __A, class __B>
using __cuda_tidy_number = typename std::enable_if<
    (std::is_arithmetic<__A>::value || std::is_enum<__A>::value) &&
        (std::is_arithmetic<__B>::value || std::is_enum<__B>::value),
    decltype(+__A() + +__B())>::type;
template <class __A, class __B> __cuda_tidy_number<__A, __B> min(__A, __B);
template <class __A, class __B> __cuda_tidy_number<__A, __B> max(__A, __B);

#define __CUDA_TIDY_HOST template <class = void>
__CUDA_TIDY_HOST unsigned umin(unsigned, unsigned);
__CUDA_TIDY_HOST unsigned umax(unsigned, unsigned);
__CUDA_TIDY_HOST long long llmin(long long, long long);
__CUDA_TIDY_HOST long long llmax(long long, long long);
__CUDA_TIDY_HOST unsigned long long ullmin(unsigned long long,
                                           unsigned long long);
__CUDA_TIDY_HOST unsigned long long ullmax(unsigned long long,
                                           unsigned long long);
#define __CUDA_TIDY_MATH(__name)                                               \
  __CUDA_TIDY_HOST double __name(double);                                      \
  __CUDA_TIDY_HOST float __name##f(float);
__CUDA_TIDY_MATH(rsqrt)
__CUDA_TIDY_MATH(rcbrt)
__CUDA_TIDY_MATH(sinpi)
__CUDA_TIDY_MATH(cospi)
__CUDA_TIDY_MATH(erfinv)
__CUDA_TIDY_MATH(erfcinv)
__CUDA_TIDY_MATH(erfcx)
__CUDA_TIDY_MATH(normcdf)
__CUDA_TIDY_MATH(normcdfinv)
#undef __CUDA_TIDY_MATH
#undef __CUDA_TIDY_HOST

#define __CUDA_TIDY_DEVICE template <class = void> __device__
#define __CUDA_TIDY_GENERIC template <class __T> __device__
template <class __T> struct __cuda_tidy_same {
  typedef __T type;
};
#define __CUDA_TIDY_T typename __cuda_tidy_same<__T>::type

// Loads and stores with cache hints.
__CUDA_TIDY_GENERIC __T __ldca(const __T *);
__CUDA_TIDY_GENERIC __T __ldlu(const __T *);
__CUDA_TIDY_GENERIC __T __ldcg(const __T *);
__CUDA_TIDY_GENERIC __T __ldcs(const __T *);
__CUDA_TIDY_GENERIC __T __ldcv(const __T *);
__CUDA_TIDY_GENERIC void __stcg(__T *, __CUDA_TIDY_T);
__CUDA_TIDY_GENERIC void __stcs(__T *, __CUDA_TIDY_T);
__CUDA_TIDY_GENERIC void __stwb(__T *, __CUDA_TIDY_T);
__CUDA_TIDY_GENERIC void __stwt(__T *, __CUDA_TIDY_T);

// Atomics with an order and a scope.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __CUDA_TIDY_ORDER int, int = __NV_THREAD_SCOPE_SYSTEM
#define __CUDA_TIDY_ATOMIC(__op)                                               \
  __CUDA_TIDY_GENERIC __T __nv_atomic_fetch_##__op(__T *, __CUDA_TIDY_T,       \
                                                   __CUDA_TIDY_ORDER);         \
  __CUDA_TIDY_GENERIC void __nv_atomic_##__op(__T *, __CUDA_TIDY_T,            \
                                              __CUDA_TIDY_ORDER);
__CUDA_TIDY_ATOMIC(add)
__CUDA_TIDY_ATOMIC(sub)
__CUDA_TIDY_ATOMIC(and)
__CUDA_TIDY_ATOMIC(or)
__CUDA_TIDY_ATOMIC(xor)
__CUDA_TIDY_ATOMIC(min)
__CUDA_TIDY_ATOMIC(max)
__CUDA_TIDY_GENERIC __T __nv_atomic_load_n(const __T *, __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC void __nv_atomic_load(const __T *, __T *,
                                          __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC void __nv_atomic_store_n(__T *, __CUDA_TIDY_T,
                                             __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC void __nv_atomic_store(__T *, __T *, __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC __T __nv_atomic_exchange_n(__T *, __CUDA_TIDY_T,
                                               __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC void __nv_atomic_exchange(__T *, __T *, __T *,
                                              __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC bool __nv_atomic_compare_exchange_n(__T *, __T *,
                                                        __CUDA_TIDY_T, bool,
                                                        int, __CUDA_TIDY_ORDER);
__CUDA_TIDY_GENERIC bool __nv_atomic_compare_exchange(__T *, __T *, __T *, bool,
                                                      int, __CUDA_TIDY_ORDER);
__CUDA_TIDY_DEVICE void __nv_atomic_thread_fence(__CUDA_TIDY_ORDER);
#undef __CUDA_TIDY_ATOMIC
#undef __CUDA_TIDY_ORDER

// Atomics on 128 bits and on vectors.
#define __CUDA_TIDY_WIDE typename std::enable_if<sizeof(__T) == 16, __T>::type
#define __CUDA_TIDY_SCOPED(__scope)                                            \
  __CUDA_TIDY_GENERIC __CUDA_TIDY_WIDE atomicCAS##__scope(__T *, __T, __T);    \
  __CUDA_TIDY_GENERIC __CUDA_TIDY_WIDE atomicExch##__scope(__T *, __T);        \
  __CUDA_TIDY_DEVICE float2 atomicAdd##__scope(float2 *, float2);              \
  __CUDA_TIDY_DEVICE float4 atomicAdd##__scope(float4 *, float4);
__CUDA_TIDY_SCOPED()
__CUDA_TIDY_SCOPED(_block)
__CUDA_TIDY_SCOPED(_system)
#undef __CUDA_TIDY_SCOPED
#undef __CUDA_TIDY_WIDE
__CUDA_TIDY_DEVICE unsigned short atomicCAS(unsigned short *, unsigned short,
                                            unsigned short);

// Warps.
__CUDA_TIDY_GENERIC unsigned __match_any_sync(unsigned, __T);
__CUDA_TIDY_GENERIC unsigned __match_all_sync(unsigned, __T, int *);
__CUDA_TIDY_DEVICE void __nanosleep(unsigned);

// Arithmetic.
__CUDA_TIDY_DEVICE float __tanhf(float);
#define __CUDA_TIDY_PAIRS(__mode)                                              \
  __CUDA_TIDY_DEVICE float2 __fadd2_##__mode(float2, float2);                  \
  __CUDA_TIDY_DEVICE float2 __fmul2_##__mode(float2, float2);                  \
  __CUDA_TIDY_DEVICE float2 __ffma2_##__mode(float2, float2, float2);
__CUDA_TIDY_PAIRS(rn)
__CUDA_TIDY_PAIRS(rz)
__CUDA_TIDY_PAIRS(ru)
__CUDA_TIDY_PAIRS(rd)
#undef __CUDA_TIDY_PAIRS

#undef __CUDA_TIDY_T
#undef __CUDA_TIDY_GENERIC
#undef __CUDA_TIDY_DEVICE
