/* Marks what the library exports. Define FSM_STATIC when linking it statically. */
#ifndef FSM_EXPORT_H
#define FSM_EXPORT_H

#if defined(FSM_STATIC) || defined(FSM_C_ONLY)
#define FSM_API
#elif !defined(_WIN32)
#define FSM_API __attribute__((visibility("default")))
#elif defined(FSM_BUILDING)
#define FSM_API __declspec(dllexport)
#else
#define FSM_API __declspec(dllimport)
#endif

/* The second keeps a slower path out of its caller, which then has fewer registers to save. */
#ifdef _MSC_VER
#define FSM_INLINE __forceinline
#define FSM_NOINLINE __declspec(noinline)
#else
#define FSM_INLINE __attribute__((always_inline)) inline
#define FSM_NOINLINE __attribute__((noinline))
#endif

/* For the hottest functions: the caller goes straight to them, without a jump in between. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__ELF__)
#define FSM_HOT __attribute__((noplt))
#else
#define FSM_HOT
#endif

#endif
