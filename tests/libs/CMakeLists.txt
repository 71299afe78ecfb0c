heddle_cases(SLOW nccl_hosts)
heddle_unit_test(forwarding DEPENDS libs-common libheddle)
