/* Textures and surfaces. Each access to one is checked as an access to its texel in memory; a
 * filtered read, as one to the nearest texel. */
#pragma once

#include "driver/table.h"
#include "format/cubin/services.h"

void images_install_services(CubinService *services[CUBIN_SERVICE_COUNT]);
void images_wrap(DriverTable *table);
