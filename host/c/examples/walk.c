/* Joins a run, walks five metres, and waits for the result.
 *   cc -Iinclude examples/walk.c -L../../target/release -lrunhost_c -o walk && ./walk JOIN_URL */

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "runhost.h"

/* A game would use a JSON library. An event starts with its type. */
static bool is(const char *event, const char *type) {
    const char *start = "{\"type\":\"";
    size_t at = strlen(start), length = strlen(type);
    return strncmp(event, start, at) == 0 && strncmp(event + at, type, length) == 0 && event[at + length] == '"';
}

static const RunhostEntity *own_pawn(const RunhostView *view) {
    for (size_t i = 0; i < view->entity_count; i++) {
        if (view->entities[i].id == view->pawn) return &view->entities[i];
    }
    return NULL;
}

static void build_map(RunhostClient *client, const char *event) {
    char url[256] = "";
    size_t length = 0;
    /* The scene names the models of all its maps, and only this one's is there. */
    for (const char *at = event; (at = strstr(at, "\"model\":{\"url\":")); at++) {
        sscanf(at, "\"model\":{\"url\":\"%255[^\"]", url);
        if (runhost_file(client, url, &length)) printf("the map has %zu bytes\n", length);
    }
    runhost_loaded(client);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    RunhostClient *client = runhost_join(argv[1], 0);
    RunhostInput input = {.move = {0, 1}};
    int status = -1;
    while (status < 0) {
        for (const char *event; status < 0 && (event = runhost_poll(client));) {
            if (is(event, "load")) build_map(client, event);
            if (is(event, "result")) status = 0;
            if (is(event, "status") && strstr(event, "\"is\":\"closed\"")) status = 1;
            if (status >= 0) puts(event);
        }
        runhost_set_input(client, &input);
        const RunhostEntity *pawn = own_pawn(runhost_view(client));
        if (pawn && input.move[1] > 0 && pawn->position[2] < -5) {
            printf("walked 5 m as a %s\n", pawn->kind);
            input.move[1] = 0;
        }
        nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }
    runhost_free(client);
    return status;
}
