/* A runhost client for any engine: it joins, predicts, interpolates, reconnects and follows a run that moves.
 *
 *     RunhostClient *client = runhost_join(join_url, 0);
 *     each frame:
 *         while ((event = runhost_poll(client))) handle(event);
 *         runhost_set_input(client, &input);
 *         draw(runhost_view(client));
 *     runhost_free(client);
 *
 * No call waits for the network: a client has a thread of its own. Call one client from one thread at a time.
 * Texts are UTF-8 and end with a NUL. No pointer may be NULL unless that is said. docs/engines.md lists the events. */

#ifndef RUNHOST_H
#define RUNHOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RunhostClient RunhostClient;

/* Flags of runhost_join. */
#define RUNHOST_NO_PREDICTION 1u  /* The player is interpolated like anyone else. */
#define RUNHOST_WEBSOCKET_ONLY 2u /* WebTransport is never tried. */
#define RUNHOST_HEADLESS 4u       /* No model or sound is fetched, and runhost_loaded need not be called. */

/* Bits of RunhostInput.keys. */
#define RUNHOST_FIRE 1u
#define RUNHOST_JUMP 2u
#define RUNHOST_USE 4u
#define RUNHOST_BRAKE 8u
#define RUNHOST_SPRINT 16u
#define RUNHOST_CROUCH 32u
#define RUNHOST_RELOAD 64u

typedef struct RunhostInput {
    float move[2];      /* Right and forward, from -1 to 1. In a car, steering and throttle. */
    float look[2];      /* Yaw and pitch, in radians. */
    uint32_t keys;
    uint32_t abilities; /* Bit n is down for the scene's ability n. */
    uint32_t weapon;    /* A slot of the gear, from 1, for a moment; otherwise 0. */
} RunhostInput;

typedef struct RunhostEntity {
    uint32_t id;
    float position[3]; /* A person's feet, or the middle of a car or prop. y is up. */
    float rotation[3]; /* Yaw, pitch and roll. A person stands upright, and its pitch is where it aims. */
    float velocity[3];
    const char *kind;
    const char *traits; /* JSON: the protocol's entity without its id, position and rotation. */
} RunhostEntity;

/* A part of the map that is moved, hidden or unblocked. Its point p is at rotation * (p - pivot) + pivot + offset. */
typedef struct RunhostPart {
    const char *name;
    float offset[3];
    float rotation[4]; /* A quaternion: x, y, z, w. */
    float pivot[3];
    bool visible;
    bool solid;
} RunhostPart;

/* An id of 0 means none. */
typedef struct RunhostView {
    double tick;       /* The fractional tick that others are shown at. */
    uint32_t you;      /* What the player steers: its pawn, or the car that it drives. */
    uint32_t pawn;     /* Its person, also in a car or dead. */
    uint32_t watching; /* The teammate to show while it is out. */
    float use_progress; /* From 0 to 1, while a use is held. */
    size_t entity_count;
    const RunhostEntity *entities; /* In order of id. */
    size_t part_count;
    const RunhostPart *parts;
} RunhostView;

/* Never NULL. A URL that can't be joined gives a "status" event that is "closed", and says why. */
RunhostClient *runhost_join(const char *join_url, uint32_t flags);

/* Drops the connection; the seat is kept for its grace. To give it up, send {"type":"leave"} first: then
 * this is the one call that waits, for up to a second. Takes NULL. */
void runhost_free(RunhostClient *client);

/* The next event as JSON, or NULL. It lasts until the next poll. */
const char *runhost_poll(RunhostClient *client);

/* A file that the scene of the last "load" event names, by its url, or NULL. It lasts until the next poll. */
const uint8_t *runhost_file(RunhostClient *client, const char *url, size_t *length);

/* The map of the last "load" event is built. The seat is taken, or the next round started, only after this. */
void runhost_loaded(RunhostClient *client);

/* What the player does until the next call. Before the first, nothing is sent, and the pawn keeps its look. */
void runhost_set_input(RunhostClient *client, const RunhostInput *input);

/* Sends any of the protocol's messages but "input" and "loaded". False, and nothing is sent, if it is no such message,
 * or is over 4 KiB. */
bool runhost_send(RunhostClient *client, const char *json);

/* The world to show now. Never NULL. It lasts until the next view. */
const RunhostView *runhost_view(RunhostClient *client);

#ifdef __cplusplus
}
#endif

#endif
