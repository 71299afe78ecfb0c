/* The common calls of NVML, which describes the machine's devices. Link with -lnvidia-ml. */
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#ifdef __cplusplus
extern "C" {
#endif

#define NVML_API_VERSION 13
#define NVML_INIT_FLAG_NO_GPUS 1
#define NVML_INIT_FLAG_NO_ATTACH 2
#define NVML_VALUE_NOT_AVAILABLE (-1)
#define NVML_CUDA_DRIVER_VERSION_MAJOR(__version) ((__version) / 1000)
#define NVML_CUDA_DRIVER_VERSION_MINOR(__version) ((__version) % 1000 / 10)

#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_SERIAL_BUFFER_SIZE 30
#define NVML_DEVICE_VBIOS_VERSION_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE 16
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80
#define NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE 80

#define nvmlClocksThrottleReasonNone 0x0LL
#define nvmlClocksThrottleReasonGpuIdle 0x1LL
#define nvmlClocksThrottleReasonApplicationsClocksSetting 0x2LL
#define nvmlClocksThrottleReasonSwPowerCap 0x4LL
#define nvmlClocksThrottleReasonHwSlowdown 0x8LL
#define nvmlClocksThrottleReasonSyncBoost 0x10LL
#define nvmlClocksThrottleReasonSwThermalSlowdown 0x20LL
#define nvmlClocksThrottleReasonHwThermalSlowdown 0x40LL
#define nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80LL
#define nvmlClocksThrottleReasonDisplayClockSetting 0x100LL
#define nvmlClocksThrottleReasonAll 0x1ffLL
#define nvmlClocksEventReasonNone nvmlClocksThrottleReasonNone
#define nvmlClocksEventReasonGpuIdle nvmlClocksThrottleReasonGpuIdle
#define nvmlClocksEventReasonApplicationsClocksSetting nvmlClocksThrottleReasonApplicationsClocksSetting
#define nvmlClocksEventReasonSwPowerCap nvmlClocksThrottleReasonSwPowerCap
#define nvmlClocksEventReasonSyncBoost nvmlClocksThrottleReasonSyncBoost
#define nvmlClocksEventReasonSwThermalSlowdown nvmlClocksThrottleReasonSwThermalSlowdown
#define nvmlClocksEventReasonDisplayClockSetting nvmlClocksThrottleReasonDisplayClockSetting
#define nvmlClocksEventReasonAll nvmlClocksThrottleReasonAll

/* X(name, value, text) */
#define __HEDDLE_NVML_RESULTS(__X) \
    __X(NVML_SUCCESS, 0, "Success") \
    __X(NVML_ERROR_UNINITIALIZED, 1, "Uninitialized") \
    __X(NVML_ERROR_INVALID_ARGUMENT, 2, "Invalid Argument") \
    __X(NVML_ERROR_NOT_SUPPORTED, 3, "Not Supported") \
    __X(NVML_ERROR_NO_PERMISSION, 4, "Insufficient Permissions") \
    __X(NVML_ERROR_ALREADY_INITIALIZED, 5, "Already Initialized") \
    __X(NVML_ERROR_NOT_FOUND, 6, "Not Found") \
    __X(NVML_ERROR_INSUFFICIENT_SIZE, 7, "Insufficient Size") \
    __X(NVML_ERROR_INSUFFICIENT_POWER, 8, "Insufficient External Power") \
    __X(NVML_ERROR_DRIVER_NOT_LOADED, 9, "Driver Not Loaded") \
    __X(NVML_ERROR_TIMEOUT, 10, "Timeout") \
    __X(NVML_ERROR_IRQ_ISSUE, 11, "Interrupt Request Issue") \
    __X(NVML_ERROR_LIBRARY_NOT_FOUND, 12, "NVML Shared Library Not Found") \
    __X(NVML_ERROR_FUNCTION_NOT_FOUND, 13, "Function Not Found") \
    __X(NVML_ERROR_CORRUPTED_INFOROM, 14, "Corrupted infoROM") \
    __X(NVML_ERROR_GPU_IS_LOST, 15, "GPU is lost") \
    __X(NVML_ERROR_RESET_REQUIRED, 16, "GPU requires reset") \
    __X(NVML_ERROR_OPERATING_SYSTEM, 17, "Blocked by the operating system") \
    __X(NVML_ERROR_LIB_RM_VERSION_MISMATCH, 18, "Driver/library version mismatch") \
    __X(NVML_ERROR_IN_USE, 19, "In use by another client") \
    __X(NVML_ERROR_MEMORY, 20, "Insufficient Memory") \
    __X(NVML_ERROR_NO_DATA, 21, "No data") \
    __X(NVML_ERROR_ARGUMENT_VERSION_MISMATCH, 25, "Argument version mismatch") \
    __X(NVML_ERROR_UNKNOWN, 999, "Unknown Error")

#define __HEDDLE_AS_VALUE(__name, __value, __text) __name = __value,
typedef enum nvmlReturn_enum { __HEDDLE_NVML_RESULTS(__HEDDLE_AS_VALUE) } nvmlReturn_t;
#undef __HEDDLE_AS_VALUE

typedef enum nvmlEnableState_enum {
    NVML_FEATURE_DISABLED,
    NVML_FEATURE_ENABLED
} nvmlEnableState_t;

typedef enum nvmlClockType_enum {
    NVML_CLOCK_GRAPHICS,
    NVML_CLOCK_SM,
    NVML_CLOCK_MEM,
    NVML_CLOCK_VIDEO,
    NVML_CLOCK_COUNT
} nvmlClockType_t;

typedef enum nvmlComputeMode_enum {
    NVML_COMPUTEMODE_DEFAULT,
    NVML_COMPUTEMODE_EXCLUSIVE_THREAD,
    NVML_COMPUTEMODE_PROHIBITED,
    NVML_COMPUTEMODE_EXCLUSIVE_PROCESS,
    NVML_COMPUTEMODE_COUNT
} nvmlComputeMode_t;

typedef enum nvmlTemperatureSensors_enum {
    NVML_TEMPERATURE_GPU,
    NVML_TEMPERATURE_COUNT
} nvmlTemperatureSensors_t;

typedef enum nvmlTemperatureThresholds_enum {
    NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
    NVML_TEMPERATURE_THRESHOLD_SLOWDOWN,
    NVML_TEMPERATURE_THRESHOLD_MEM_MAX,
    NVML_TEMPERATURE_THRESHOLD_GPU_MAX
} nvmlTemperatureThresholds_t;

typedef enum nvmlPstates_enum {
    NVML_PSTATE_0,
    NVML_PSTATE_1,
    NVML_PSTATE_2,
    NVML_PSTATE_3,
    NVML_PSTATE_4,
    NVML_PSTATE_5,
    NVML_PSTATE_6,
    NVML_PSTATE_7,
    NVML_PSTATE_8,
    NVML_PSTATE_9,
    NVML_PSTATE_10,
    NVML_PSTATE_11,
    NVML_PSTATE_12,
    NVML_PSTATE_13,
    NVML_PSTATE_14,
    NVML_PSTATE_15,
    NVML_PSTATE_UNKNOWN = 32
} nvmlPstates_t;

typedef enum nvmlSamplingType_enum {
    NVML_TOTAL_POWER_SAMPLES,
    NVML_GPU_UTILIZATION_SAMPLES,
    NVML_MEMORY_UTILIZATION_SAMPLES,
    NVML_ENC_UTILIZATION_SAMPLES,
    NVML_DEC_UTILIZATION_SAMPLES,
    NVML_PROCESSOR_CLK_SAMPLES,
    NVML_MEMORY_CLK_SAMPLES
} nvmlSamplingType_t;

typedef enum nvmlValueType_enum {
    NVML_VALUE_TYPE_DOUBLE,
    NVML_VALUE_TYPE_UNSIGNED_INT,
    NVML_VALUE_TYPE_UNSIGNED_LONG,
    NVML_VALUE_TYPE_UNSIGNED_LONG_LONG,
    NVML_VALUE_TYPE_SIGNED_LONG_LONG,
    NVML_VALUE_TYPE_SIGNED_INT
} nvmlValueType_t;

typedef struct nvmlDevice_st *nvmlDevice_t;

typedef struct nvmlPciInfo_st {
    char busIdLegacy[NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE];
    unsigned int domain, bus, device, pciDeviceId, pciSubSystemId;
    char busId[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
} nvmlPciInfo_t;

typedef struct nvmlMemory_st {
    unsigned long long total, free, used;
} nvmlMemory_t;

typedef struct nvmlMemory_v2_st {
    unsigned int version;
    unsigned long long total, reserved, free, used;
} nvmlMemory_v2_t;

#define nvmlMemory_v2 ((unsigned int)sizeof(nvmlMemory_v2_t) | 2U << 24)

typedef struct nvmlUtilization_st {
    unsigned int gpu, memory;
} nvmlUtilization_t;

typedef struct nvmlProcessInfo_st {
    unsigned int pid;
    unsigned long long usedGpuMemory;
    unsigned int gpuInstanceId, computeInstanceId;
} nvmlProcessInfo_t;

typedef union nvmlValue_st {
    double dVal;
    int siVal;
    unsigned int uiVal;
    unsigned long ulVal;
    unsigned long long ullVal;
    signed long long sllVal;
} nvmlValue_t;

typedef struct nvmlSample_st {
    unsigned long long timeStamp;
    nvmlValue_t sampleValue;
} nvmlSample_t;

/* X(name, the suffix of NVIDIA's symbol, parameter types...) */
#define __HEDDLE_NVML_ON_ANY_DEVICE(__X) \
    __X(nvmlSystemGetDriverVersion, "", char *, unsigned int) \
    __X(nvmlSystemGetNVMLVersion, "", char *, unsigned int) \
    __X(nvmlSystemGetCudaDriverVersion, "", int *) \
    __X(nvmlDeviceGetCount, "_v2", unsigned int *) \
    __X(nvmlDeviceGetHandleByIndex, "_v2", unsigned int, nvmlDevice_t *) \
    __X(nvmlDeviceGetHandleByUUID, "", const char *, nvmlDevice_t *) \
    __X(nvmlDeviceGetHandleByPciBusId, "_v2", const char *, nvmlDevice_t *) \
    __X(nvmlDeviceGetIndex, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetMinorNumber, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetName, "", nvmlDevice_t, char *, unsigned int) \
    __X(nvmlDeviceGetUUID, "", nvmlDevice_t, char *, unsigned int) \
    __X(nvmlDeviceGetPciInfo, "_v3", nvmlDevice_t, nvmlPciInfo_t *) \
    __X(nvmlDeviceGetCudaComputeCapability, "", nvmlDevice_t, int *, int *) \
    __X(nvmlDeviceGetComputeMode, "", nvmlDevice_t, nvmlComputeMode_t *) \
    __X(nvmlDeviceGetClockInfo, "", nvmlDevice_t, nvmlClockType_t, unsigned int *) \
    __X(nvmlDeviceGetMemoryInfo, "", nvmlDevice_t, nvmlMemory_t *) \
    __X(nvmlDeviceGetMemoryInfo_v2, "", nvmlDevice_t, nvmlMemory_v2_t *) \
    __X(nvmlDeviceGetUtilizationRates, "", nvmlDevice_t, nvmlUtilization_t *) \
    __X(nvmlDeviceGetComputeRunningProcesses, "_v3", nvmlDevice_t, unsigned int *, nvmlProcessInfo_t *)

/* The CPU device has no such sensor or setting, and answers NVML_ERROR_NOT_SUPPORTED. */
#define __HEDDLE_NVML_ON_GPUS(__X) \
    __X(nvmlDeviceGetSerial, "", nvmlDevice_t, char *, unsigned int) \
    __X(nvmlDeviceGetVbiosVersion, "", nvmlDevice_t, char *, unsigned int) \
    __X(nvmlDeviceGetTemperature, "", nvmlDevice_t, nvmlTemperatureSensors_t, unsigned int *) \
    __X(nvmlDeviceGetTemperatureThreshold, "", nvmlDevice_t, nvmlTemperatureThresholds_t, unsigned int *) \
    __X(nvmlDeviceGetFanSpeed, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetPowerUsage, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetPowerManagementLimit, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetEnforcedPowerLimit, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetTotalEnergyConsumption, "", nvmlDevice_t, unsigned long long *) \
    __X(nvmlDeviceGetMaxClockInfo, "", nvmlDevice_t, nvmlClockType_t, unsigned int *) \
    __X(nvmlDeviceGetApplicationsClock, "", nvmlDevice_t, nvmlClockType_t, unsigned int *) \
    __X(nvmlDeviceGetCurrentClocksThrottleReasons, "", nvmlDevice_t, unsigned long long *) \
    __X(nvmlDeviceGetCurrentClocksEventReasons, "", nvmlDevice_t, unsigned long long *) \
    __X(nvmlDeviceGetPerformanceState, "", nvmlDevice_t, nvmlPstates_t *) \
    __X(nvmlDeviceGetPersistenceMode, "", nvmlDevice_t, nvmlEnableState_t *) \
    __X(nvmlDeviceGetCurrPcieLinkGeneration, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetCurrPcieLinkWidth, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetMaxPcieLinkGeneration, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetMaxPcieLinkWidth, "", nvmlDevice_t, unsigned int *) \
    __X(nvmlDeviceGetSamples, "", nvmlDevice_t, nvmlSamplingType_t, unsigned long long, nvmlValueType_t *, unsigned int *, nvmlSample_t *) \
    __X(nvmlDeviceSetComputeMode, "", nvmlDevice_t, nvmlComputeMode_t)

/* Each function is the symbol heddle_NAME, as NVIDIA's library may be in the same process. */
#define __HEDDLE_NVML(__name, __suffix, ...) nvmlReturn_t __name(__VA_ARGS__) __asm__("heddle_" #__name);

#pragma GCC visibility push(default)
const char *nvmlErrorString(nvmlReturn_t) __asm__("heddle_nvmlErrorString");
__HEDDLE_NVML(nvmlInit, "_v2", void)
__HEDDLE_NVML(nvmlInitWithFlags, "", unsigned int)
__HEDDLE_NVML(nvmlShutdown, "", void)
__HEDDLE_NVML_ON_ANY_DEVICE(__HEDDLE_NVML)
__HEDDLE_NVML_ON_GPUS(__HEDDLE_NVML)
#pragma GCC visibility pop

#undef __HEDDLE_NVML

#define nvmlInit_v2 nvmlInit
#define nvmlSystemGetCudaDriverVersion_v2 nvmlSystemGetCudaDriverVersion
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo
#define nvmlDeviceGetComputeRunningProcesses_v3 nvmlDeviceGetComputeRunningProcesses

#ifdef __cplusplus
}
#endif

#endif
