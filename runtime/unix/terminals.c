/* Terminals. Their settings travel as numbers, in the order of the fields of Unix.terminal_io. */
#include "unix.h"
#include <termios.h>

typedef enum { INPUT, OUTPUT, CONTROL, LOCAL, CHARACTER, OUT_SPEED, IN_SPEED, BITS, STOPS } kind;

/* The constant is a flag in one of the first four kinds, or the index of a character. */
static const struct {
  kind kind;
  tcflag_t constant;
} fields[] = {{INPUT, IGNBRK},     {INPUT, BRKINT},    {INPUT, IGNPAR},    {INPUT, PARMRK},
              {INPUT, INPCK},      {INPUT, ISTRIP},    {INPUT, INLCR},     {INPUT, IGNCR},
              {INPUT, ICRNL},      {INPUT, IXON},      {INPUT, IXOFF},     {OUTPUT, OPOST},
              {OUT_SPEED, 0},      {IN_SPEED, 0},      {BITS, 0},          {STOPS, 0},
              {CONTROL, CREAD},    {CONTROL, PARENB},  {CONTROL, PARODD},  {CONTROL, HUPCL},
              {CONTROL, CLOCAL},   {LOCAL, ISIG},      {LOCAL, ICANON},    {LOCAL, NOFLSH},
              {LOCAL, ECHO},       {LOCAL, ECHOE},     {LOCAL, ECHOK},     {LOCAL, ECHONL},
              {CHARACTER, VINTR},  {CHARACTER, VQUIT}, {CHARACTER, VERASE}, {CHARACTER, VKILL},
              {CHARACTER, VEOF},   {CHARACTER, VEOL},  {CHARACTER, VMIN},  {CHARACTER, VTIME},
              {CHARACTER, VSTART}, {CHARACTER, VSTOP}};

#define SPEED(baud) {baud, B##baud}
static const struct {
  int baud;
  speed_t code;
} speeds[] = {
    SPEED(0),       SPEED(50),      SPEED(75),      SPEED(110),     SPEED(134),     SPEED(150),
    SPEED(200),     SPEED(300),     SPEED(600),     SPEED(1200),    SPEED(1800),    SPEED(2400),
    SPEED(4800),    SPEED(9600),    SPEED(19200),   SPEED(38400),   SPEED(57600),   SPEED(115200),
    SPEED(230400),
#ifdef __linux__
    SPEED(460800),  SPEED(500000),  SPEED(576000),  SPEED(921600),  SPEED(1000000), SPEED(1152000),
    SPEED(1500000), SPEED(2000000), SPEED(2500000), SPEED(3000000), SPEED(3500000), SPEED(4000000),
#endif
};

enum { USUAL_BAUD = 9600, FEWEST_BITS = 5 };
static const int sizes[] = {CS5, CS6, CS7, CS8};

static tcflag_t *flags_in(struct termios *settings, kind kind) {
  tcflag_t *words[] = {&settings->c_iflag, &settings->c_oflag, &settings->c_cflag,
                       &settings->c_lflag};
  return words[kind];
}

/* ---- Reading the settings ---- */

static int baud_of(speed_t code) {
  for (int index = 0; index < COUNT(speeds); index++)
    if (speeds[index].code == code) return speeds[index].baud;
  return USUAL_BAUD;
}

static int get_field(struct termios *settings, kind kind, tcflag_t constant) {
  switch (kind) {
  case CHARACTER: return settings->c_cc[constant];
  case OUT_SPEED: return baud_of(cfgetospeed(settings));
  case IN_SPEED: return baud_of(cfgetispeed(settings));
  case BITS: return FEWEST_BITS + position_in(sizes, COUNT(sizes), settings->c_cflag & CSIZE);
  case STOPS: return settings->c_cflag & CSTOPB ? 2 : 1;
  default: return (*flags_in(settings, kind) & constant) != 0;
  }
}

mlc_string *mlc_unix_get_terminal(int64_t descriptor) {
  struct termios settings;
  if (tcgetattr(descriptor, &settings) < 0) return mlc_reply_failure();
  for (int index = 0; index < COUNT(fields); index++)
    mlc_reply_number(get_field(&settings, fields[index].kind, fields[index].constant));
  return mlc_reply();
}

/* ---- Changing them. Each function returns whether the value is a possible one. ---- */

static bool set_speed(struct termios *settings, int (*set)(struct termios *, speed_t), int baud) {
  for (int index = 0; index < COUNT(speeds); index++)
    if (speeds[index].baud == baud) return set(settings, speeds[index].code) == 0;
  return false;
}

static bool set_flags(tcflag_t *flags, tcflag_t mask, tcflag_t value) {
  *flags = (*flags & ~mask) | value;
  return true;
}

static bool set_field(struct termios *settings, kind kind, tcflag_t constant, int value) {
  switch (kind) {
  case CHARACTER: settings->c_cc[constant] = value; return true;
  case OUT_SPEED: return set_speed(settings, cfsetospeed, value);
  case IN_SPEED: return set_speed(settings, cfsetispeed, value);
  case BITS:
    if (value < FEWEST_BITS || value >= FEWEST_BITS + COUNT(sizes)) return false;
    return set_flags(&settings->c_cflag, CSIZE, sizes[value - FEWEST_BITS]);
  case STOPS:
    if (value != 1 && value != 2) return false;
    return set_flags(&settings->c_cflag, CSTOPB, value == 2 ? CSTOPB : 0);
  default: return set_flags(flags_in(settings, kind), constant, value ? constant : 0);
  }
}

int64_t mlc_unix_set_terminal(int64_t descriptor, int64_t moment, const mlc_array *values) {
  static const int moments[] = {TCSANOW, TCSADRAIN, TCSAFLUSH};
  struct termios settings;
  if (tcgetattr(descriptor, &settings) < 0) return -errno;
  for (int index = 0; index < COUNT(fields); index++)
    if (!set_field(&settings, fields[index].kind, fields[index].constant, int_at(values, index)))
      return -EINVAL;
  return or_error(tcsetattr(descriptor, moments[moment], &settings));
}

/* ---- The line ---- */

int64_t mlc_unix_send_break(int64_t descriptor, int64_t duration) {
  return or_error(tcsendbreak(descriptor, duration));
}

int64_t mlc_unix_drain(int64_t descriptor) { return or_error(BLOCKING(tcdrain(descriptor))); }

int64_t mlc_unix_discard(int64_t descriptor, int64_t queue) {
  static const int queues[] = {TCIFLUSH, TCOFLUSH, TCIOFLUSH};
  return or_error(tcflush(descriptor, queues[queue]));
}

int64_t mlc_unix_control_flow(int64_t descriptor, int64_t action) {
  static const int actions[] = {TCOOFF, TCOON, TCIOFF, TCION};
  return or_error(tcflow(descriptor, actions[action]));
}
