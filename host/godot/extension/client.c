/* The class RunhostClient: runhost.h, call for call. Before `join` and after `close`, its methods do nothing. */

#include <stdlib.h>

#include "engine.h"
#include "runhost.h"

#define CLIENT(instance) (*(RunhostClient **)(instance))

static void drop(void *instance) {
    runhost_free(CLIENT(instance));
    CLIENT(instance) = NULL;
}

static Variant client_join(void *instance, const Variant *arguments) {
    drop(instance);
    char *url = variant_to_text(&arguments[0]);
    CLIENT(instance) = runhost_join(url, (uint32_t)variant_to_int(&arguments[1]));
    free(url);
    return variant_nil();
}

static Variant client_close(void *instance, const Variant *arguments) {
    (void)arguments;
    drop(instance);
    return variant_nil();
}

static Variant client_poll(void *instance, const Variant *arguments) {
    (void)arguments;
    const char *event = CLIENT(instance) ? runhost_poll(CLIENT(instance)) : NULL;
    return variant_text(event ? event : "");
}

static Variant client_file(void *instance, const Variant *arguments) {
    char *url = variant_to_text(&arguments[0]);
    size_t length = 0;
    const uint8_t *bytes = CLIENT(instance) ? runhost_file(CLIENT(instance), url, &length) : NULL;
    free(url);
    return variant_bytes(bytes, bytes ? length : 0);
}

static Variant client_loaded(void *instance, const Variant *arguments) {
    (void)arguments;
    if (CLIENT(instance)) runhost_loaded(CLIENT(instance));
    return variant_nil();
}

static Variant client_set_input(void *instance, const Variant *arguments) {
    RunhostInput input = {
        .keys = (uint32_t)variant_to_int(&arguments[2]),
        .abilities = (uint32_t)variant_to_int(&arguments[3]),
        .weapon = (uint32_t)variant_to_int(&arguments[4]),
    };
    variant_read(&arguments[0], TYPE(VECTOR2), input.move);
    variant_read(&arguments[1], TYPE(VECTOR2), input.look);
    if (CLIENT(instance)) runhost_set_input(CLIENT(instance), &input);
    return variant_nil();
}

static Variant client_send(void *instance, const Variant *arguments) {
    char *json = variant_to_text(&arguments[0]);
    bool sent = CLIENT(instance) && runhost_send(CLIENT(instance), json);
    free(json);
    return variant_bool(sent);
}

static Variant entity_of(const RunhostEntity *entity) {
    Variant fields = variant_empty(TYPE(DICTIONARY));
    dictionary_set(&fields, "id", variant_int(entity->id));
    dictionary_set(&fields, "position", variant_of(TYPE(VECTOR3), entity->position));
    dictionary_set(&fields, "rotation", variant_of(TYPE(VECTOR3), entity->rotation));
    dictionary_set(&fields, "velocity", variant_of(TYPE(VECTOR3), entity->velocity));
    dictionary_set(&fields, "kind", variant_text(entity->kind));
    dictionary_set(&fields, "traits", variant_text(entity->traits));
    return fields;
}

static Variant part_of(const RunhostPart *part) {
    Variant fields = variant_empty(TYPE(DICTIONARY));
    dictionary_set(&fields, "name", variant_text(part->name));
    dictionary_set(&fields, "offset", variant_of(TYPE(VECTOR3), part->offset));
    dictionary_set(&fields, "rotation", variant_of(TYPE(QUATERNION), part->rotation));
    dictionary_set(&fields, "pivot", variant_of(TYPE(VECTOR3), part->pivot));
    dictionary_set(&fields, "visible", variant_bool(part->visible));
    dictionary_set(&fields, "solid", variant_bool(part->solid));
    return fields;
}

static Variant client_view(void *instance, const Variant *arguments) {
    (void)arguments;
    static const RunhostView nothing;
    const RunhostView *view = CLIENT(instance) ? runhost_view(CLIENT(instance)) : &nothing;

    Variant entities = variant_empty(TYPE(ARRAY));
    for (size_t at = 0; at < view->entity_count; at++) array_append(&entities, entity_of(&view->entities[at]));
    Variant parts = variant_empty(TYPE(ARRAY));
    for (size_t at = 0; at < view->part_count; at++) array_append(&parts, part_of(&view->parts[at]));

    Variant fields = variant_empty(TYPE(DICTIONARY));
    dictionary_set(&fields, "tick", variant_float(view->tick));
    dictionary_set(&fields, "you", variant_int(view->you));
    dictionary_set(&fields, "pawn", variant_int(view->pawn));
    dictionary_set(&fields, "watching", variant_int(view->watching));
    dictionary_set(&fields, "use_progress", variant_float(view->use_progress));
    dictionary_set(&fields, "entities", entities);
    dictionary_set(&fields, "parts", parts);
    return fields;
}

static const Method METHODS[] = {
    {"join", client_join, TYPE(NIL), {{"url", TYPE(STRING)}, {"flags", TYPE(INT)}}},
    {"close", client_close, TYPE(NIL), {{0}}},
    {"poll", client_poll, TYPE(STRING), {{0}}},
    {"file", client_file, TYPE(PACKED_BYTE_ARRAY), {{"url", TYPE(STRING)}}},
    {"loaded", client_loaded, TYPE(NIL), {{0}}},
    {"set_input",
     client_set_input,
     TYPE(NIL),
     {{"move", TYPE(VECTOR2)},
      {"look", TYPE(VECTOR2)},
      {"keys", TYPE(INT)},
      {"abilities", TYPE(INT)},
      {"weapon", TYPE(INT)}}},
    {"send", client_send, TYPE(BOOL), {{"json", TYPE(STRING)}}},
    {"view", client_view, TYPE(DICTIONARY), {{0}}},
};

static const Class CLASS = {"RunhostClient", sizeof(RunhostClient *), drop, METHODS, sizeof METHODS / sizeof *METHODS};

__attribute__((visibility("default"))) GDExtensionBool runhost_godot_start(GDExtensionInterfaceGetProcAddress find,
                                                                           GDExtensionClassLibraryPtr library,
                                                                           GDExtensionInitialization *initialization) {
    return engine_start(find, library, initialization, &CLASS);
}
