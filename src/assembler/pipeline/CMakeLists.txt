heddle_module(pipeline DEPENDS from-ptx instrument vector-opt)
