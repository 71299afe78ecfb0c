/* NVRTC's name expressions. Source asks for a symbol by giving its address to the variables
 * NAME_VARIABLE 0, 1 and so on; the PTX answers each with a line that starts with NAME_COMMENT. */
#pragma once

#define NAME_VARIABLE "__heddle_name_"
#define NAME_COMMENT "// lowered name: "
