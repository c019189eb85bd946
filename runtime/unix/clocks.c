/* The time of day, dates, sleep and timers. */
#include "unix.h"
#include <math.h>
#include <time.h>

double mlc_unix_time(void) { return (double)time(NULL); }

double mlc_unix_time_of_day(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return seconds_of(now);
}

/* Returns the time that is left, if a signal ends the sleep early. */
double mlc_unix_sleep(double duration) {
  if (!(duration > 0)) return 0;
  struct timespec left = {(time_t)fmin(duration, 1e18), (long)(fmod(duration, 1) * 1e9)};
  if (BLOCKING(nanosleep(&left, &left)) == 0 || errno != EINTR) return 0;
  return (double)left.tv_sec + (double)left.tv_nsec / 1e9;
}

/* ---- Dates ---- */

/* The fields of Unix.tm, and then the time. */
static mlc_string *reply_date(const struct tm *date, time_t time) {
  int64_t items[] = {date->tm_sec,  date->tm_min,  date->tm_hour, date->tm_mday,  date->tm_mon,
                     date->tm_year, date->tm_wday, date->tm_yday, date->tm_isdst, time};
  return mlc_reply_of(items, COUNT(items), 0);
}

mlc_string *mlc_unix_local_date(double time) {
  time_t whole = fabs(time) < 1e18 ? (time_t)time : INT64_MIN;
  /* Unlike localtime_r, localtime notices a change to TZ. */
  struct tm *date = localtime(&whole);
  if (date) return reply_date(date, whole);
  errno = EINVAL;
  return mlc_reply_failure();
}

/* Also brings each field into its range. */
mlc_string *mlc_unix_time_of_date(int64_t year, int64_t month, int64_t day, int64_t hour,
                                  int64_t minute, int64_t second) {
  struct tm date = {.tm_year = year,
                    .tm_mon = month,
                    .tm_mday = day,
                    .tm_hour = hour,
                    .tm_min = minute,
                    .tm_sec = second,
                    .tm_isdst = -1};
  time_t time = mktime(&date);
  errno = ERANGE;
  return time == -1 ? mlc_reply_failure() : reply_date(&date, time);
}

/* ---- Timers ---- */

static const int timers[] = {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF};

int64_t mlc_unix_alarm(int64_t delay) { return alarm(delay); }

/* A delay that was rounded down to zero would stop the timer. */
static struct timeval rounded_up(double seconds) {
  double whole, micros = ceil(modf(seconds, &whole) * 1e6);
  if (micros >= 1e6) return (struct timeval){(time_t)whole + 1, 0};
  return (struct timeval){(time_t)whole, (suseconds_t)micros};
}

static mlc_string *reply_timer(int result, const struct itimerval *timer) {
  if (result < 0) return mlc_reply_failure();
  mlc_reply_float(seconds_of(timer->it_interval));
  mlc_reply_float(seconds_of(timer->it_value));
  return mlc_reply();
}

mlc_string *mlc_unix_get_timer(int64_t which) {
  struct itimerval timer;
  return reply_timer(getitimer(timers[which], &timer), &timer);
}

mlc_string *mlc_unix_set_timer(int64_t which, double interval, double delay) {
  struct itimerval timer = {rounded_up(interval), rounded_up(delay)}, previous;
  return reply_timer(setitimer(timers[which], &timer, &previous), &previous);
}
