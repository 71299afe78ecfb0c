/* Joins running kernels to the model that predicts their time. */
#pragma once

#include "driver/tool.h"
#include "tools/prof/predict/observe.h"

void probes_note_module(const ToolModule *module);
/* NULL if the kernel has no PTX. */
Observation *probes_begin(const CUDA_KERNEL_NODE_PARAMS *params);

void probes_install(CubinService *services[CUBIN_SERVICE_COUNT]);
void probes_begin_block(CubinContext *context);
void probes_end_block(CubinContext *context);
