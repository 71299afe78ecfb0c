#include "driver/cpu/core/tool.h"

CpuTool cpu_tool;
