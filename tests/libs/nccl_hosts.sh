# shellcheck shell=bash
# Four ranks under mpirun, on one host and then on two, which are network namespaces made for the test.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"
command -v mpirun >/dev/null && unshare --net true || exit 77
export HEDDLE_DEVICE=cpu OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
unset NCCL_SOCKET_IFNAME
# shellcheck disable=SC2046
nvcc "$HERE/nccl_hosts.cu" $(pkg-config --cflags --libs ompi-c) -DOMPI_SKIP_MPICXX -lnccl -o job

# mpirun starts its daemon on the second host with this, in place of ssh. UCX finds interfaces in /sys,
# so each host mounts its own.
cat >agent <<'END'
#!/bin/bash
shift
exec nsenter --net="/proc/$SECOND/ns/net" unshare --uts --mount bash -c "mount -t sysfs sysfs /sys; hostname second; $*"
END
cat >hosts <<'END'
#!/bin/bash -eu
mount -t sysfs sysfs /sys
ip link set lo up
unshare --net sleep 300 &
export SECOND=$!
trap 'kill $SECOND' EXIT
until [ "$(readlink /proc/$SECOND/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.05; done
ip link add near type veth peer name far netns $SECOND
ip address add 10.77.0.1/24 dev near
ip link set near up
nsenter --net=/proc/$SECOND/ns/net sh -c 'ip link set lo up; ip address add 10.77.0.2/24 dev far; ip link set far up'
# UCX passes over an interface until the kernel has noticed its carrier.
until ip link show near | grep -q 'state UP' &&
    nsenter --net=/proc/$SECOND/ns/net ip link show far | grep -q 'state UP'; do sleep 0.05; done
timeout 200 mpirun --oversubscribe --bind-to none --mca plm_rsh_agent "$PWD/agent" --mca btl self,tcp --mca pml ob1 \
    -x HEDDLE_DEVICE "$@"
END
chmod +x agent hosts

for places in localhost:4 localhost:2,10.77.0.2:2; do
    expect_status 0 unshare --net --mount ./hosts --host $places ./job
    expect_equal "$(xargs <stdout)" "15 15 15 15"
done

# Ranks on the second host cannot reach a job that is told to stay on loopback.
unshare --net --mount ./hosts --host localhost:2,10.77.0.2:2 -x NCCL_SOCKET_IFNAME=lo ./job >stdout 2>stderr || true
expect_contains stderr "set NCCL_SOCKET_IFNAME there"
