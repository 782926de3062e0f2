// King of the hill, in C and with no SDK: a team that is alone on the hill gets a point a second.
//
// The `exports_` functions at the end are what the host calls. A list or a string that comes from the host is the
// mission's to free.

#include "calls.h"

enum {
    TEAMS = 2,
    TICKS_PER_SECOND = 60,
    POINTS_TO_WIN = 45,
    // Long enough that clearing the hill earns a few points.
    RESPAWN_SECONDS = 5,
    // Late joiners add seats. Any beyond these play, but have no scores of their own.
    SCORED_SEATS = 64,
};

static const types_team_t NOBODY = UINT32_MAX;
static const char *const TEAM_COLORS[TEAMS] = {"#ff5a52", "#3d9bff"};
static hud_audience_t everyone = {.tag = HUD_AUDIENCE_EVERYONE};

static types_vec3_t hilltop;
static types_team_t king;
static uint32_t points[TEAMS];
static uint32_t seconds_held[SCORED_SEATS];
static uint32_t kills[SCORED_SEATS];

static types_team_t team_of(types_seat_t seat) {
    types_team_t team;
    CALL(seats_team_of, seat, &team);
    return team;
}

static void add_seat_score(types_seat_t seat, const char *name, uint32_t scores[SCORED_SEATS]) {
    if (seat < SCORED_SEATS) {
        scores[seat]++;
        CALL(seats_set_seat_score, seat, TEXT(name), scores[seat]);
    }
}

static hud_anchor_t above_hilltop(float height) {
    return (hud_anchor_t){.tag = HUD_ANCHOR_PLACE, .val.place = {hilltop.x, hilltop.y + height, hilltop.z}};
}

// Tells each team what to do, and lights a beacon in the king's colour.
static void show_king(void) {
    for (types_team_t team = 0; team < TEAMS; team++) {
        hud_audience_t audience = {.tag = HUD_AUDIENCE_TEAM, .val.team = team};
        const char *task = team == king ? "Hold" : "Take";
        CALL(hud_set_objective, &audience, TEXT("goal"), formatted("%s the hill: first to %d", task, POINTS_TO_WIN));
    }
    show_effect_t beacon = {
        .name = text("beam"),
        .at = above_hilltop(4),
        .to = {.is_some = true, .val = above_hilltop(40)},
        .size = 0.4f,
        .color = {.is_some = true, .val = text(king == NOBODY ? "#ffffff" : TEAM_COLORS[king])},
    };
    CALL(show_set_effect, &everyone, TEXT("beacon"), &beacon);
}

static void announce_king(void) {
    mission_string_t name;
    CALL(run_team_name, king, &name);
    CALL(hud_notice, &everyone, formatted("%.*s has the hill", (int)name.len, (const char *)name.ptr));
    mission_string_free(&name);

    show_sound_t horn = {.name = text("horn"), .volume = 1, .pitch = 1, .reach = 60};
    CALL(show_play_sound, &everyone, &horn);
    show_effect_t confetti = {
        .name = text("confetti"),
        .at = above_hilltop(2),
        .size = 3,
        .color = {.is_some = true, .val = text(TEAM_COLORS[king])},
    };
    CALL(show_play_effect, &everyone, &confetti);
}

static void start_round(void) {
    types_pose_t floor;
    types_vec3_t size;
    CALL(level_zone_pose, TEXT("hill"), &floor);
    CALL(level_zone_size, TEXT("hill"), &size);
    hilltop = floor.position;

    // Bots need no more than this marker to play.
    hud_anchor_t anchor = above_hilltop(0);
    CALL(hud_set_marker, &everyone, TEXT("hill"), HUD_VERB_HOLD, &anchor, size.x / 2, TEXT("Hill"));

    for (types_team_t team = 0; team < TEAMS; team++) {
        CALL(run_set_team_score, team, TEXT("points"), 0);
    }
    king = NOBODY;
    show_king();
}

// The one team that has pawns among these entities, or else nobody.
static types_team_t team_alone_in(level_list_entity_t entities) {
    types_team_t alone = NOBODY;
    for (size_t i = 0; i < entities.len; i++) {
        types_seat_t seat;
        if (!seats_seat_of(entities.ptr[i], &seat)) {
            continue;
        }
        types_team_t team = team_of(seat);
        if (alone != NOBODY && alone != team) {
            return NOBODY;
        }
        alone = team;
    }
    return alone;
}

static void reward_king(level_list_entity_t on_hill) {
    points[king]++;
    CALL(run_set_team_score, king, TEXT("points"), points[king]);
    for (size_t i = 0; i < on_hill.len; i++) {
        types_seat_t seat;
        if (seats_seat_of(on_hill.ptr[i], &seat)) {
            add_seat_score(seat, "held", seconds_held);
        }
    }
}

static void count_second(void) {
    level_list_entity_t on_hill;
    CALL(level_in_zone, TEXT("hill"), &on_hill);

    types_team_t last_king = king;
    king = team_alone_in(on_hill);
    if (king != last_king) {
        show_king();
    }
    if (king != NOBODY) {
        if (king != last_king) {
            announce_king();
        }
        reward_king(on_hill);
    }
    level_list_entity_free(&on_hill);
}

static void handle_deaths(void) {
    events_list_hit_t deaths;
    events_deaths(&deaths);
    for (size_t i = 0; i < deaths.len; i++) {
        events_hit_t death = deaths.ptr[i];
        types_seat_t victim;
        if (!seats_seat_of(death.target, &victim)) {
            continue;
        }
        CALL(seats_respawn, victim, RESPAWN_SECONDS);
        if (death.seat.is_some && team_of(death.seat.val) != team_of(victim)) {
            add_seat_score(death.seat.val, "kills", kills);
        }
    }
    events_list_hit_free(&deaths);
}

static bool is_decided(void) {
    float seconds_left;
    bool is_time_up = run_round_seconds_left(&seconds_left) && seconds_left == 0;
    return is_time_up || (king != NOBODY && points[king] >= POINTS_TO_WIN);
}

static types_verdict_t verdict_by_points(void) {
    if (points[0] == points[1]) {
        return (types_verdict_t){.tag = TYPES_VERDICT_DRAW};
    }
    return (types_verdict_t){.tag = TYPES_VERDICT_WON, .val.won = points[0] > points[1] ? 0 : 1};
}

void exports_runtime_start(void) {}

bool exports_runtime_listen(exports_runtime_hook_t hook, exports_runtime_pass_t pass) {
    if (hook == EXPORTS_RUNTIME_HOOK_ROUND_START && pass == EXPORTS_RUNTIME_PASS_ON) {
        start_round();
    }
    return true;
}

// The manifest allows no retry.
void exports_runtime_restore(mission_list_u8_t *checkpoint) {
    (void)checkpoint;
}

void exports_runtime_spawned(types_seat_t seat) {
    (void)seat;
}

bool exports_runtime_poll(types_verdict_t *verdict) {
    handle_deaths();
    if (run_ticks() % TICKS_PER_SECOND == 0) {
        count_second();
    }
    *verdict = verdict_by_points();
    return is_decided();
}

// The one round decides the game.
bool exports_runtime_game_over(types_verdict_t *verdict) {
    return run_last_verdict(verdict);
}

// As many as the host allows. The bindings free the list once they have returned it.
void exports_roster_open_seats(mission_list_u32_t *caps, mission_list_u32_t *open) {
    *open = *caps;
}

void exports_roster_gone(exports_roster_list_seat_t *seats) {
    exports_roster_list_seat_free(seats);
}

void exports_roster_sabotage(exports_roster_list_seat_t *seats) {
    *seats = (exports_roster_list_seat_t){0};
}
