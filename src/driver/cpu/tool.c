#include "driver/tool.h"

CpuTool cpu_tool;
