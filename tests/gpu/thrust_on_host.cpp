// The CUDA backend's own reducer, compiled for Thrust's host system.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#define make_thrust_reducer make_thrust_reducer_on_host

#include "host/backend/thrust_reducer.cu"  // NOLINT(bugprone-suspicious-include)
