/* A stopwatch, under the names that the CUDA samples gave it. Times are in milliseconds. */
#ifndef COMMON_HELPER_TIMER_H_
#define COMMON_HELPER_TIMER_H_

#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

#include <ctime>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

class StopWatchInterface {
public:
    virtual ~StopWatchInterface() {}
    virtual void start() = 0;
    virtual void stop() = 0;
    virtual void reset() = 0;
    /* The sum of all runs since the last reset, one in progress included. */
    virtual float getTime() = 0;
    /* The mean of the runs that have been stopped. */
    virtual float getAverageTime() = 0;
};

class StopWatchLinux : public StopWatchInterface {
public:
    StopWatchLinux() : _started(0), _total(0), _runs(0), _is_running(false) {}
    void start() { _started = _now(), _is_running = true; }
    void stop() { _total += _now() - _started, _runs++, _is_running = false; }
    void reset() { _started = _now(), _total = 0, _runs = 0; }
    float getTime() { return float(_total + (_is_running ? _now() - _started : 0)); }
    float getAverageTime() { return _runs ? float(_total / _runs) : 0.0f; }

private:
    static double _now()
    {
        timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        return 1e3 * double(now.tv_sec) + 1e-6 * double(now.tv_nsec);
    }

    double _started, _total;
    int _runs;
    bool _is_running;
};

inline bool sdkCreateTimer(StopWatchInterface **timer)
{
    *timer = new StopWatchLinux;
    return true;
}

inline bool sdkDeleteTimer(StopWatchInterface **timer)
{
    delete *timer;
    *timer = NULL;
    return true;
}

/* These take a timer that was never created for one that does nothing. */
inline bool sdkStartTimer(StopWatchInterface **timer) { return *timer ? (*timer)->start() : void(), true; }
inline bool sdkStopTimer(StopWatchInterface **timer) { return *timer ? (*timer)->stop() : void(), true; }
inline bool sdkResetTimer(StopWatchInterface **timer) { return *timer ? (*timer)->reset() : void(), true; }
inline float sdkGetTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getTime() : 0.0f; }
inline float sdkGetAverageTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getAverageTime() : 0.0f; }

#endif
