#include "render/worker.h"

// Of an uneven tile, only the pixels that are due for the task's block are listed.
static PixelList list_pixels(const TileBoard *board, const Task *task, uint32_t *pixels) {
    PixelList list = {pixels, 0};
    for (const TaskTile *tile = task->tiles; tile < task->tiles + task->tile_count; tile++) {
        if (board->is_even || task->kind == TASK_CENTER_AOVS) {
            list.count += tile_list_pixels(&board->order, tile->index, pixels + list.count);
            continue;
        }
        uint32_t all[TILE_PIXELS];
        const uint32_t count = tile_list_pixels(&board->order, tile->index, all);
        for (uint32_t i = 0; i < count; i++) {
            if (board->film->counts[film_index(board->film->window, all[i])] == task->count)
                pixels[list.count++] = all[i];
        }
    }
    return list;
}

static void bring_home(Dispatcher *dispatcher, const Integrator *integrator, const Task *task,
                       PixelList list, const void *values) {
    Rendering *film = dispatcher->film;
    dispatcher_await_film(dispatcher);
    if (task->kind == TASK_CENTER_AOVS) {
        film_unpack_center_aovs(film, list, values, integrator->scene->placement.scale);
        return;
    }
    film_unpack(film, list, values, task->next_count);
    for (uint32_t i = 0; !dispatcher->board.is_even && i < task->tile_count; i++)
        task->tiles[i].need = board_survey(&dispatcher->board, film, task->tiles[i].index);
}

static void do_task(const Worker *worker, Dispatcher *dispatcher, const Task *task) {
    if (task->is_lost) {
        dispatcher_return(dispatcher, task, worker->device, false);
        return;
    }
    const uint8_t device = task->kind == TASK_FETCH ? task->holder : worker->device;
    Integrator *own = &worker->integrators[worker->device];
    float *values = own->trays[worker->tray].host_values.memory;
    const PixelList list =
        list_pixels(&dispatcher->board, task, own->trays[worker->tray].host_pixels.memory);
    if (task_uploads(task))
        film_pack(dispatcher->film, list, values);
    Error error;
    const bool ok =
        task->kind == TASK_FETCH
            ? integrator_fetch(&worker->integrators[device], task, list.count, values, &error)
            : integrator_run(own, worker->tray, task, list.count, &error);
    if (!ok)
        dispatcher_fail(dispatcher, device, &error);
    else if (task->returns_to_host)
        bring_home(dispatcher, own, task, list, values);
    dispatcher_return(dispatcher, task, worker->device, ok);
}

void worker_render(Worker *worker, Dispatcher *dispatcher) {
    Integrator *integrator = &worker->integrators[worker->device];
    Task task = {.tiles = worker->tiles};
    Error error;
    const Heartbeat heartbeat = {
        dispatcher->board.shot->settings.responsive ? dispatcher_goes_on : NULL, dispatcher};
    const bool is_ready = integrator_prepare(integrator, heartbeat, &error);
    if (!is_ready)
        dispatcher_fail(dispatcher, worker->device, &error);
    while (is_ready &&
           dispatcher_take(dispatcher, integrator_appetite(integrator, worker->device), &task))
        do_task(worker, dispatcher, &task);
    dispatcher_leave(dispatcher);
}
