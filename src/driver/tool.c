#include "driver/tool.h"

CpuTool cpu_tool;
ToolSpace tool_space;
