// btlab: runs and evolves behavior trees. Made by cbindgen from bt-ffi; do not edit.
//
// - A function that returns a negative BtCode has failed, and bt_last_error() says why.
// - Text is UTF-8 and ends in a zero. Any pointer that is not null must be valid, and is not kept unless
//   the function says so. A callback must not throw or longjmp.
// - A handle of zeros is not valid, and no handle is ever used twice.
// - Any thread may call any function. Different agents can be ticked at once, and a callback may call anything
//   but a function on the agent or the pool that is calling it.

#ifndef BTLAB_H
#define BTLAB_H

#include <stddef.h>
#include <stdint.h>

// Define BT_PLAY_ONLY for a library that was built with --no-default-features.
#ifndef BT_PLAY_ONLY
#define BT_EVOLVE
#endif

// The result of a call. Errors are negative, and later versions may add more.
enum BtCode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call has succeeded.
  BT_OK = 0,
  // There is no trial to play until the outcomes of the pending trials have been told.
  BT_WAIT = 1,
  // The run is over, and its folder is complete.
  BT_DONE = 2,
  // A pointer is null.
  BT_ERROR_NULL = -1,
  // A handle has been freed, was never made, or is of another kind.
  BT_ERROR_STALE = -2,
  // The agent or the pool is already in a call: a callback has called its own, or another thread is
  // using it.
  BT_ERROR_BUSY = -3,
  // An argument is invalid, or a file cannot be used.
  BT_ERROR_INPUT = -4,
  // A callback has returned a value that it must not return.
  BT_ERROR_CALLBACK = -5,
  // A trial has failed, or a whole generation has no finite score. The trials will be asked for
  // again, so give up after a few such errors.
  BT_ERROR_TRIAL = -6,
  // There is a bug in this library. Free the handles that the call has used.
  BT_ERROR_PANIC = -7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtCode BtCode;
#else
typedef int32_t BtCode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The status that a node or a tree returns from a tick.
enum BtAnswer
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has finished without reaching its goal.
  BT_FAILURE = 0,
  // It has finished and reached its goal.
  BT_SUCCESS = 1,
  // It needs another tick.
  BT_RUNNING = 2,
  // An action returns this to abort all running nodes, so that the next tick starts at the root.
  BT_INTERRUPT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtAnswer BtAnswer;
#else
typedef int32_t BtAnswer;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a node stops.
enum BtExit
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has returned failure.
  BT_FAILED = 0,
  // It has returned success.
  BT_SUCCEEDED = 1,
  // Another node has aborted it, or the game has.
  BT_ABORTED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtExit BtExit;
#else
typedef int32_t BtExit;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

#if defined(BT_EVOLVE)
// What to do if the folder already holds a run.
enum BtOpening
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
#if defined(BT_EVOLVE)
  // Start a new run, and fail if the folder holds one.
  BT_START = 0,
#endif
#if defined(BT_EVOLVE)
  // Go on from the checkpoint of the folder's run, or start a new run if there is none.
  BT_RESUME = 1,
#endif
#if defined(BT_EVOLVE)
  // Replace the folder's run. Only the files that it wrote are removed.
  BT_REPLACE = 2,
#endif
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtOpening BtOpening;
#else
typedef int32_t BtOpening;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
#endif

#if defined(BT_EVOLVE)
// The kind of a shape. Each kind says what the shape's `size` means.
enum BtForm
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
#if defined(BT_EVOLVE)
  // A filled circle. `size[0]` is the radius.
  BT_DISC,
#endif
#if defined(BT_EVOLVE)
  // The outline of a circle. `size[0]` is the radius.
  BT_RING,
#endif
#if defined(BT_EVOLVE)
  // A filled circle with a point that shows its heading. `size[0]` is the radius.
  BT_DART,
#endif
#if defined(BT_EVOLVE)
  // A filled rectangle. `size` is the width and the height.
  BT_RECTANGLE,
#endif
#if defined(BT_EVOLVE)
  // The outline of a rectangle. `size` is the width and the height.
  BT_OUTLINE,
#endif
#if defined(BT_EVOLVE)
  // A sector of a circle. `size` is the radius, and the angle in radians to each side.
  BT_CONE,
#endif
#if defined(BT_EVOLVE)
  // A line from `at`. `size` is the position of its other end.
  BT_LINE,
#endif
#if defined(BT_EVOLVE)
  // A line from its actor to `at`.
  BT_LINK,
#endif
#if defined(BT_EVOLVE)
  // A label that shows `text`.
  BT_TEXT,
#endif
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtForm BtForm;
#else
typedef int32_t BtForm;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
#endif

#if defined(BT_EVOLVE)
// The color of a shape. The viewer picks a shade of it that suits the page.
enum BtColor
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
#if defined(BT_EVOLVE)
  BT_GRAY,
#endif
#if defined(BT_EVOLVE)
  BT_BLUE,
#endif
#if defined(BT_EVOLVE)
  BT_GREEN,
#endif
#if defined(BT_EVOLVE)
  BT_YELLOW,
#endif
#if defined(BT_EVOLVE)
  BT_ORANGE,
#endif
#if defined(BT_EVOLVE)
  BT_RED,
#endif
#if defined(BT_EVOLVE)
  BT_PURPLE,
#endif
#if defined(BT_EVOLVE)
  BT_PINK,
#endif
#if defined(BT_EVOLVE)
  BT_BROWN,
#endif
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtColor BtColor;
#else
typedef int32_t BtColor;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
#endif

// A handle to a tree, which any number of agents can share.
typedef struct BtTree {
  // Opaque.
  uint64_t id;
} BtTree;

// A handle to the state of one NPC in a tree.
typedef struct BtAgent {
  // Opaque.
  uint64_t id;
} BtAgent;

// A handle to values by name, for one NPC or for a squad. Any thread and any callback may use it. The built-in nodes reach it
// where the callbacks `read_key` and `write_key` pass a key on to it.
typedef struct BtBlackboard {
  // Opaque.
  uint64_t id;
} BtBlackboard;

#if defined(BT_EVOLVE)
// A handle to one game to play. An agent in it is identified by its `role`, which is null for the
// main role, and its `index` from 0.
typedef struct BtTrial {
  // Opaque.
  uint64_t id;
} BtTrial;
#endif

#if defined(BT_EVOLVE)
// Something to draw in a replay. Positions start at 0, 0 in the top left corner, in any unit.
typedef struct BtShape {
  // A `BtForm`.
  int32_t form;
  // A `BtColor`.
  int32_t color;
  // Its meaning depends on the `BtForm`.
  float size[2];
  // The shape's position in the field, as two numbers. If this is null, the shape moves with its
  // actor.
  const float *at;
  // The text of a label.
  const char *text;
} BtShape;
#endif

#if defined(BT_EVOLVE)
// A handle to a search, which keeps a run folder up to date, or to the btlab that has started the game.
typedef struct BtRun {
  // Opaque.
  uint64_t id;
} BtRun;
#endif

#if defined(BT_EVOLVE)
// What a game says about itself, so that its experiment need not. A field that is null or 0 says nothing.
typedef struct BtDeclaration {
  // The text of its node library, in KDL.
  const char *nodes;
  // The names of the measures that it takes of each agent.
  const char *const *measures;
  // How many of those there are.
  size_t measure_count;
  // The name of the role whose tree evolves.
  const char *role;
  // The number of that role's agents in a trial.
  uint32_t agents;
} BtDeclaration;
#endif

#if defined(BT_EVOLVE)
// Plays one trial from start to end. It returns `BT_OK`, or any negative number if the trial has failed.
typedef int32_t (*BtPlay)(void *user, struct BtRun run, struct BtTrial trial);
#endif

// A handle to the nodes that a game implements, with its callbacks.
typedef struct BtGame {
  // Opaque.
  uint64_t id;
} BtGame;

// One of a node's parameters.
typedef struct BtValue {
  // The parameter's name.
  const char *name;
  // The value if it is a key, a choice or free text, and otherwise null.
  const char *text;
  // The value if it is a number. True is 1, and false is 0.
  double number;
} BtValue;

// One of the game's nodes in a tree. It is valid only during the callback that receives it.
typedef struct BtNode {
  // The index of its name among those that `bt_game_new` was given.
  uint32_t kind;
  // The length of `values`.
  uint32_t value_count;
  // The node's name.
  const char *name;
  // All its parameters, in the order in which the node library declares them.
  const struct BtValue *values;
} BtNode;

// Memory that an action or a decorator can use while it runs. It is set to zeros before each
// `enter`.
typedef struct BtMemory {
  // The game may use these as it likes.
  uint64_t words[4];
} BtMemory;

// The functions through which a tree acts on the game. `user` is the pointer that the agent was
// made with. `enter`, `exit`, `supervise` and `conclude` may always be null, and the others may be
// null as long as no tree needs them.
typedef struct BtCallbacks {
  // Set this to `sizeof(BtCallbacks)`, so that later versions can add fields.
  size_t size;
  // Evaluates a condition, and returns 0 if it is false. It must not change the game.
  int32_t (*check)(void *user, const struct BtNode *node);
  // Runs an action for one tick, and returns a `BtAnswer`.
  int32_t (*tick)(void *user, const struct BtNode *node, struct BtMemory *memory);
  // Starts an action or a decorator. Exactly one `exit` follows.
  void (*enter)(void *user, const struct BtNode *node, struct BtMemory *memory);
  // Ends an action or a decorator. `reason` is a `BtExit`.
  void (*exit)(void *user, const struct BtNode *node, struct BtMemory *memory, int32_t reason);
  // Runs a service whose interval has passed.
  void (*serve)(void *user, const struct BtNode *node);
  // Runs a decorator before its child is ticked. `BT_RUNNING` lets the child go on, and success
  // or failure aborts it.
  int32_t (*supervise)(void *user, const struct BtNode *node, struct BtMemory *memory);
  // Says whether a decorator succeeds, given whether its child did.
  int32_t (*conclude)(void *user, const struct BtNode *node, struct BtMemory *memory, int32_t child);
  // Returns the index of the child that a switch runs. An index that has no child makes the
  // switch fail.
  int32_t (*choose)(void *user, const struct BtNode *node, int32_t children);
  // Rates a child of a utility selector.
  float (*score)(void *user, const struct BtNode *node, int32_t child);
  // Returns 32 random bits, for the built-in nodes that draw something.
  uint32_t (*random)(void *user);
  // Writes the value of a typed key to `value`, and returns 0 if the key is not set. True is 1, a choice is the index
  // of its word, a vector is three numbers, and a handle is a whole number below 2^53. It must not change the game.
  int32_t (*read_key)(void *user, const char *key, double *value);
  // Sets a typed key to a value in that form, or unsets it if `value` is null.
  void (*write_key)(void *user, const char *key, const double *value);
} BtCallbacks;

// A handle to many NPCs that run one tree and share a clock. Each is known by its `user` pointer.
typedef struct BtPool {
  // Opaque.
  uint64_t id;
} BtPool;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an agent that runs a tree. The agent keeps `user`, which may be null, and passes it to the
// callbacks.
BtCode bt_agent_new(struct BtTree tree, void *user, struct BtAgent *agent);

// Ticks an agent's tree. `now` is the game time in microseconds, which must not go back unless the
// agent has been reset. The tree's status is written to `answer`, unless that is null.
BtCode bt_agent_tick(struct BtAgent agent, uint64_t now, BtAnswer *answer);

// Aborts the running nodes, so that the next tick starts at the root. Cooldowns keep running.
BtCode bt_agent_interrupt(struct BtAgent agent);

// Aborts the running nodes, and puts the agent back in the state that it was made in.
BtCode bt_agent_reset(struct BtAgent agent);

// Aborts the running nodes, and starts over on another tree. An agent of a trial leaves that
// trial.
BtCode bt_agent_swap(struct BtAgent agent, struct BtTree tree);

// Writes the agent's state for a saved game: its running nodes with their `BtMemory`, and its timers. `length` gets the number of
// bytes. If `buffer` is null, nothing else is written. Timers are in game time, so save that too.
BtCode bt_agent_save(struct BtAgent agent,
                     uint8_t *buffer,
                     size_t capacity,
                     size_t *length);

// Aborts the running nodes, and takes on a state that was saved on the same tree. Its running nodes go on without an `enter`, and the
// next tick may have any time. If the bytes do not fit, nothing changes. An agent of a trial cannot load a state.
BtCode bt_agent_load(struct BtAgent agent,
                     const uint8_t *bytes,
                     size_t length);

// Aborts the running nodes and frees the agent. That calls `exit`, so `user` must still be valid.
// An NPC that dies in its own callback must wait until the tick has returned before it is freed.
BtCode bt_agent_free(struct BtAgent agent);

// Makes a blackboard on which no key is set.
BtCode bt_blackboard_new(struct BtBlackboard *blackboard);

// Sets a key to a value of `count` numbers, at most three, in the form that `read_key` describes. A `count` of 0 unsets it.
BtCode bt_blackboard_set(struct BtBlackboard blackboard,
                         const char *key,
                         const double *value,
                         size_t count);

// Says whether a key is set. If it is, its first `count` numbers are written to `value`.
BtCode bt_blackboard_get(struct BtBlackboard blackboard,
                         const char *key,
                         double *value,
                         size_t count,
                         int32_t *is_set);

// Writes all keys for a saved game, in the way of `bt_agent_save`.
BtCode bt_blackboard_save(struct BtBlackboard blackboard, uint8_t *buffer, size_t capacity, size_t *length);

// Replaces all keys with those that were saved. If the bytes do not fit, nothing changes.
BtCode bt_blackboard_load(struct BtBlackboard blackboard, const uint8_t *bytes, size_t length);

// Frees a blackboard.
BtCode bt_blackboard_free(struct BtBlackboard blackboard);

// Returns the message of this thread's last error, or an empty string. It stays valid until the
// thread's next error.
const char *bt_last_error(void);

// Returns the library's version, such as `0.1.0`.
const char *bt_version(void);

#if defined(BT_EVOLVE)
// Begins a replay of a field of this size, if the trial wants one, which only a few trials do. It
// sets `is_wanted` to 1 if so, and otherwise to 0. Call it before the trial's first tick.
BtCode bt_replay_begin(struct BtTrial trial,
                       float width,
                       float height,
                       double frame_seconds,
                       int32_t *is_wanted);
#endif

#if defined(BT_EVOLVE)
// Adds a shape that never changes.
BtCode bt_replay_scenery(struct BtTrial trial, const struct BtShape *shape);
#endif

#if defined(BT_EVOLVE)
// Ties an actor to an agent, so that its tree can be shown. An actor is anything that moves in the
// replay, under any name.
BtCode bt_replay_plays(struct BtTrial trial, const char *actor, const char *role, size_t index);
#endif

#if defined(BT_EVOLVE)
// Sets where an actor is from now on, and which way it faces, in radians from x toward y.
BtCode bt_replay_pose(struct BtTrial trial, const char *actor, float x, float y, float heading);
#endif

#if defined(BT_EVOLVE)
// Draws one of an actor's shapes in this frame. The shape's name appears in the legend.
BtCode bt_replay_show(struct BtTrial trial, const char *actor, const char *name, const struct BtShape *shape);
#endif

#if defined(BT_EVOLVE)
// Like `bt_replay_show`, but the shape is shown only while the actor is selected.
BtCode bt_replay_sense(struct BtTrial trial,
                       const char *actor,
                       const char *name,
                       const struct BtShape *shape);
#endif

#if defined(BT_EVOLVE)
// Adds a line, in this frame, to the notes that are shown while the actor is selected.
BtCode bt_replay_note(struct BtTrial trial, const char *actor, const char *name, const char *words);
#endif

#if defined(BT_EVOLVE)
// Ends a frame, and adds to it what the trees have done since the last one.
BtCode bt_replay_end_frame(struct BtTrial trial);
#endif

#if defined(BT_EVOLVE)
// Opens a run of an experiment file in a folder. `opening` is a `BtOpening`. Each of `settings` overrides a
// key, as in `evolution.seed=7`.
BtCode bt_run_open(const char *experiment,
                   const char *folder,
                   int32_t opening,
                   const char *const *settings,
                   size_t setting_count,
                   struct BtRun *run);
#endif

#if defined(BT_EVOLVE)
// Asks for the next trial to play. It returns `BT_OK` with a trial, or else `BT_WAIT` or
// `BT_DONE`. Any number of trials can be pending at once.
BtCode bt_run_ask(struct BtRun run, struct BtTrial *trial);
#endif

#if defined(BT_EVOLVE)
// Gives the share of the generations' budget that has been used, from 0 to 1. The confirmation and
// the final scoring follow after that.
BtCode bt_run_progress(struct BtRun run, double *share);
#endif

#if defined(BT_EVOLVE)
// Gives the winner's mean score on fresh seeds, once the run is done.
BtCode bt_run_score(struct BtRun run, double *score);
#endif

#if defined(BT_EVOLVE)
// Once the run is done, gives 1 if the winner has beaten the start tree. It gives 0 if no tree
// has, so that the start tree is the winner. The presets `paper` and `random` do not test that,
// and give -1.
BtCode bt_run_found_better(struct BtRun run, int32_t *found_better);
#endif

#if defined(BT_EVOLVE)
// Gives what a user should know about the run so far, with one sentence on each line, or an empty
// string. The text stays valid as long as the run.
BtCode bt_run_warnings(struct BtRun run, const char **warnings);
#endif

#if defined(BT_EVOLVE)
// Reads a number from the experiment's table `[world.game]`. True is 1 and false 0. A key such as
// `spawns.0.x` leads into lists and tables.
BtCode bt_run_number(struct BtRun run, const char *key, double *number);
#endif

#if defined(BT_EVOLVE)
// Reads a string from the experiment's table `[world.game]`. It stays valid as long as the run.
BtCode bt_run_text(struct BtRun run, const char *key, const char **value);
#endif

#if defined(BT_EVOLVE)
// Saves a run as far as its last whole generation, and frees it even if that fails.
BtCode bt_run_free(struct BtRun run);
#endif

#if defined(BT_EVOLVE)
// Plays trials for the btlab that has started this program by its `world.command`, until btlab needs no more. It
// calls `play` for each, and then tells the outcome. `play` can read `[world.game]` from its `run`. `declaration` may
// be null.
BtCode bt_serve(const struct BtDeclaration *declaration,
                BtPlay play,
                void *user);
#endif

#if defined(BT_EVOLVE)
// Like `bt_serve`, for a game that keeps its own loop. It gives a run whose trials come from btlab, one at a time.
// `bt_run_ask` waits for the next one, and `BT_DONE` means that the program should end. This function returns
// `BT_DONE` too, and no run, if btlab has only wanted the declaration.
BtCode bt_run_connect(const struct BtDeclaration *declaration,
                      struct BtRun *run);
#endif

#if defined(BT_EVOLVE)
// Reads a tree file in KDL or JSON, and checks it against a node library's file.
BtCode bt_tree_read(struct BtGame game, const char *path, const char *library, struct BtTree *tree);
#endif

#if defined(BT_EVOLVE)
// Gives the seed that all randomness in the trial must come from.
BtCode bt_trial_seed(struct BtTrial trial, uint64_t *seed);
#endif

#if defined(BT_EVOLVE)
// Gives the seed's lowest 31 bits, for a generator that takes a signed or an unsigned integer of 32 bits.
BtCode bt_trial_seed32(struct BtTrial trial, uint32_t *seed);
#endif

#if defined(BT_EVOLVE)
// Gives the name of the trial's case, such as a map. It stays valid as long as the trial.
BtCode bt_trial_case(struct BtTrial trial, const char **name);
#endif

#if defined(BT_EVOLVE)
// Gives the number of a role's agents that run trees. If it is 0, the game plays that role in its
// own way.
BtCode bt_trial_agents(struct BtTrial trial, const char *role, size_t *count);
#endif

#if defined(BT_EVOLVE)
// Like `bt_agent_new`, but uses the tree that the trial gives this agent. Its ticks count toward
// the budget, and show in the report. They are also traced for the search, which calls `check` for
// conditions that the tree does not have. For an NPC that comes back to life, reset its agent or
// make another with the same index.
BtCode bt_trial_agent_new(struct BtTrial trial,
                          const char *role,
                          size_t index,
                          struct BtGame game,
                          void *user,
                          struct BtAgent *agent);
#endif

#if defined(BT_EVOLVE)
// Adds to one of an agent's measures, which all start at 0.
BtCode bt_trial_add(struct BtTrial trial, const char *role, size_t index, const char *measure, double amount);
#endif

#if defined(BT_EVOLVE)
// Sets one of an agent's measures.
BtCode bt_trial_set(struct BtTrial trial, const char *role, size_t index, const char *measure, double value);
#endif

#if defined(BT_EVOLVE)
// Tells the run what has been measured, and frees the trial even if that fails. Its agents must still be freed.
BtCode bt_trial_tell(struct BtTrial trial);
#endif

#if defined(BT_EVOLVE)
// Frees a trial that could not be played, so that the run will ask for it again. It returns
// `BT_ERROR_TRIAL`, with a message that names the seed. `cause` may be null.
BtCode bt_trial_fail(struct BtTrial trial, const char *cause);
#endif

// Makes a game that implements the nodes of these names. It keeps a copy of the callbacks.
BtCode bt_game_new(const char *const *names,
                   size_t name_count,
                   const struct BtCallbacks *callbacks,
                   struct BtGame *game);

// Frees a game. Its trees and agents go on working.
BtCode bt_game_free(struct BtGame game);

// Makes an empty pool for a tree. A tick of a pool looks up one handle and takes one lock, however many NPCs it has. To tick
// on several threads, make a pool for each.
BtCode bt_pool_new(struct BtTree tree,
                   struct BtPool *pool);

// Adds an NPC at the end. The pool keeps `user`, which must differ from those that it has, and passes it to the callbacks.
BtCode bt_pool_add(struct BtPool pool,
                   void *user);

// Ticks each NPC in order. `now` is the game time in microseconds, which must not go back. After each NPC's tick, `done` gets the
// `BtAnswer` of its tree, unless it is null. If a callback gives an invalid answer, the others are still ticked.
BtCode bt_pool_tick(struct BtPool pool,
                    uint64_t now,
                    void (*done)(void *user, int32_t answer));

// Aborts one NPC's running nodes, so that its next tick starts at the root.
BtCode bt_pool_interrupt(struct BtPool pool, void *user);

// Like `bt_agent_save`, for one NPC.
BtCode bt_pool_save(struct BtPool pool, void *user, uint8_t *buffer, size_t capacity, size_t *length);

// Like `bt_agent_load`, for one NPC. The pool's next tick may have any time.
BtCode bt_pool_load(struct BtPool pool, void *user, const uint8_t *bytes, size_t length);

// Aborts one NPC's running nodes and removes it. The last NPC takes its place in the order. An NPC that dies in a callback must
// wait until the tick has returned before it is removed.
BtCode bt_pool_remove(struct BtPool pool,
                      void *user);

// Aborts all running nodes and frees the pool. That calls `exit`, so each `user` must still be valid.
BtCode bt_pool_free(struct BtPool pool);

// Loads the bytes of a file that `btlab compile` has written. If the game lacks nodes, the error names them.
BtCode bt_tree_load(struct BtGame game, const uint8_t *bytes, size_t length, struct BtTree *tree);

// Frees a tree. The agents that run it go on working.
BtCode bt_tree_free(struct BtTree tree);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BTLAB_H */
