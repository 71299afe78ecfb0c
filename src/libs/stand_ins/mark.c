#include "base/os/library.h"

/* By this Heddle tells its own stand-ins from NVIDIA's libraries. */
__attribute__((visibility("default"))) const char STAND_IN_MARK[] = HEDDLE_VERSION;
