// btlab: runs and evolves behavior trees. Made by cbindgen from bt-ffi; do not edit.
//
// - A function that returns a negative BtCode has failed, and bt_last_error() says why.
// - Text is UTF-8 and ends in a zero. Any pointer that is not null must be valid, and is not kept unless
//   the function says so. A callback must not throw or longjmp.
// - A handle of zeros is no handle, and none is ever used twice.
// - Any thread may call any function. Different agents can be ticked at once, and a callback may call anything
//   but a function on the agent that is calling it.

#ifndef BTLAB_H
#define BTLAB_H

#include <stddef.h>
#include <stdint.h>

// Define BT_PLAY_ONLY for a library that was built with --no-default-features.
#ifndef BT_PLAY_ONLY
#define BT_EVOLVE
#endif

// How a call has gone. Errors are negative, and later versions may add more.
enum BtCode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has worked.
  BT_OK = 0,
  // There is no trial until those that are out have been told.
  BT_WAIT = 1,
  // The run is over, and its folder is complete.
  BT_DONE = 2,
  // A pointer is null.
  BT_ERROR_NULL = -1,
  // A handle has been freed, was never made, or is of another kind.
  BT_ERROR_STALE = -2,
  // The agent is in a call already: a callback has re-entered, or another thread has it.
  BT_ERROR_BUSY = -3,
  // An argument is unfit, or a file cannot be used.
  BT_ERROR_INPUT = -4,
  // A callback has given an answer that it cannot give.
  BT_ERROR_CALLBACK = -5,
  // A trial has failed, or a whole generation has no finite score. It will be asked for again, so give up
  // after a few.
  BT_ERROR_TRIAL = -6,
  // A fault in this library. Free the handles that the call has used.
  BT_ERROR_PANIC = -7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtCode BtCode;
#else
typedef int32_t BtCode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a node or a tree answers to a tick.
enum BtAnswer
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has finished, and not done what it is for.
  BT_FAILURE = 0,
  // It has finished, and done it.
  BT_SUCCESS = 1,
  // It needs another tick.
  BT_RUNNING = 2,
  // From an action: abort all that runs, and start at the root in the next tick.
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
  // It has answered failure.
  BT_FAILED = 0,
  // It has answered success.
  BT_SUCCEEDED = 1,
  // Something else has ended it.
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
// What to do about a run that the folder holds.
enum BtOpening
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
#if defined(BT_EVOLVE)
  // Fail.
  BT_START = 0,
#endif
#if defined(BT_EVOLVE)
  // Go on from its checkpoint. Without one, start.
  BT_RESUME = 1,
#endif
#if defined(BT_EVOLVE)
  // Take its place. Only files that it wrote are removed.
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
// What a shape is, and what its `size` means.
enum BtForm
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
#if defined(BT_EVOLVE)
  // A filled circle: the radius.
  BT_DISC,
#endif
#if defined(BT_EVOLVE)
  // Its outline.
  BT_RING,
#endif
#if defined(BT_EVOLVE)
  // A filled circle with a point: the radius.
  BT_DART,
#endif
#if defined(BT_EVOLVE)
  // A filled box: the width and the height.
  BT_RECTANGLE,
#endif
#if defined(BT_EVOLVE)
  // Its outline.
  BT_OUTLINE,
#endif
#if defined(BT_EVOLVE)
  // A slice of a circle: the radius, and the radians to each side.
  BT_CONE,
#endif
#if defined(BT_EVOLVE)
  // A line from `at`: the place of its other end.
  BT_LINE,
#endif
#if defined(BT_EVOLVE)
  // A line from its actor to `at`.
  BT_LINK,
#endif
#if defined(BT_EVOLVE)
  // A label.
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
// The viewer picks a shade that suits the page.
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
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BtColor BtColor;
#else
typedef int32_t BtColor;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
#endif

// A tree, which any number of agents can share.
typedef struct BtTree {
  // Opaque.
  uint64_t id;
} BtTree;

// One NPC's place in a tree.
typedef struct BtAgent {
  // Opaque.
  uint64_t id;
} BtAgent;

#if defined(BT_EVOLVE)
// One game to play. An agent in it goes by its `role`, which is null for the main one, and its `index` from 0.
typedef struct BtTrial {
  // Opaque.
  uint64_t id;
} BtTrial;
#endif

#if defined(BT_EVOLVE)
// Something to draw. Places run from 0, 0 at the top left, in any unit.
typedef struct BtShape {
  // A `BtForm`.
  int32_t form;
  // A `BtColor`.
  int32_t color;
  // See `BtForm`.
  float size[2];
  // Its place in the field, as two numbers. Null puts it on its actor.
  const float *at;
  // The words of a label.
  const char *text;
} BtShape;
#endif

#if defined(BT_EVOLVE)
// A search, which keeps a run folder up to date.
typedef struct BtRun {
  // Opaque.
  uint64_t id;
} BtRun;
#endif

// The nodes that a game has, and its callbacks.
typedef struct BtGame {
  // Opaque.
  uint64_t id;
} BtGame;

// One of a node's parameters.
typedef struct BtValue {
  // Its name.
  const char *name;
  // A key, a choice or free text. Otherwise null.
  const char *text;
  // A number, or 1 for true and 0 for false.
  double number;
} BtValue;

// One of the game's nodes in a tree. It is valid during the callback that gets it.
typedef struct BtNode {
  // The index of its name among those that `bt_game_new` was given.
  uint32_t kind;
  // The length of `values`.
  uint32_t value_count;
  // Its name.
  const char *name;
  // All its parameters, in the order in which the node library declares them.
  const struct BtValue *values;
} BtNode;

// Room for an action or a decorator while it runs. It is zeros before each `enter`.
typedef struct BtMemory {
  // For the game to use as it likes.
  uint64_t words[4];
} BtMemory;

// How a tree acts on the game. `user` is what the agent was made with. A callback may be null as long as no
// tree needs it, and `enter`, `exit`, `supervise` and `conclude` always.
typedef struct BtCallbacks {
  // `sizeof(BtCallbacks)`, so that later versions can add to it.
  size_t size;
  // Answers a condition with 0 for false. It must leave the game as it is.
  int32_t (*check)(void *user, const struct BtNode *node);
  // Runs an action for one tick, and gives a `BtAnswer`.
  int32_t (*tick)(void *user, const struct BtNode *node, struct BtMemory *memory);
  // Starts an action or a decorator. Exactly one `exit` follows.
  void (*enter)(void *user, const struct BtNode *node, struct BtMemory *memory);
  // Ends one, for a reason that is a `BtExit`.
  void (*exit)(void *user, const struct BtNode *node, struct BtMemory *memory, int32_t reason);
  // Runs a service whose interval has passed.
  void (*serve)(void *user, const struct BtNode *node);
  // Runs a decorator before its child: `BT_RUNNING` goes on, and success or failure aborts the child.
  int32_t (*supervise)(void *user, const struct BtNode *node, struct BtMemory *memory);
  // Says whether a decorator succeeds, given whether its child did.
  int32_t (*conclude)(void *user, const struct BtNode *node, struct BtMemory *memory, int32_t child);
  // Picks the child of a switch. Any index that it has no child for fails it.
  int32_t (*choose)(void *user, const struct BtNode *node, int32_t children);
  // Rates a child of a utility selector.
  float (*score)(void *user, const struct BtNode *node, int32_t child);
  // Gives 32 random bits, for random selectors.
  uint32_t (*random)(void *user);
} BtCallbacks;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an agent that runs a tree. It keeps `user`, which may be null, to hand it to the callbacks.
BtCode bt_agent_new(struct BtTree tree, void *user, struct BtAgent *agent);

// Runs an agent's tree at a game time in microseconds, which must not go back unless the agent has been reset.
// `answer` may be null.
BtCode bt_agent_tick(struct BtAgent agent,
                     uint64_t now,
                     BtAnswer *answer);

// Aborts what runs, so that the next tick starts at the root. Cooldowns go on.
BtCode bt_agent_interrupt(struct BtAgent agent);

// Aborts what runs, and leaves the agent as good as new.
BtCode bt_agent_reset(struct BtAgent agent);

// Aborts what runs, and starts over on another tree. An agent of a trial leaves that trial.
BtCode bt_agent_swap(struct BtAgent agent, struct BtTree tree);

// Aborts what runs, so call it while `user` is still valid, and frees the agent. An NPC that dies in its
// own callback must wait until the tick has returned.
BtCode bt_agent_free(struct BtAgent agent);

// The message of this thread's last error, or an empty one. It stays valid until the thread's next error.
const char *bt_last_error(void);

// The library's version, such as `0.1.0`.
const char *bt_version(void);

#if defined(BT_EVOLVE)
// Call it before a trial's first tick. It sets `is_wanted` to 1 if the trial wants a replay, and then begins one
// of a field of this size. Only a few trials do.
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
// Says which agent an actor is, so that its tree can be shown. An actor is anything that moves, by any name.
BtCode bt_replay_plays(struct BtTrial trial, const char *actor, const char *role, size_t index);
#endif

#if defined(BT_EVOLVE)
// Where an actor is from now on, and which way it faces, in radians from x toward y.
BtCode bt_replay_pose(struct BtTrial trial, const char *actor, float x, float y, float heading);
#endif

#if defined(BT_EVOLVE)
// Draws one of an actor's shapes in this frame. Its name stands in the legend.
BtCode bt_replay_show(struct BtTrial trial, const char *actor, const char *name, const struct BtShape *shape);
#endif

#if defined(BT_EVOLVE)
// The same for a shape that is seen only while the actor is selected.
BtCode bt_replay_sense(struct BtTrial trial,
                       const char *actor,
                       const char *name,
                       const struct BtShape *shape);
#endif

#if defined(BT_EVOLVE)
// Adds a line, in this frame, to the list that is seen while the actor is selected.
BtCode bt_replay_note(struct BtTrial trial, const char *actor, const char *name, const char *words);
#endif

#if defined(BT_EVOLVE)
// Ends a frame, with what the trees have done in it.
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
// Gives `BT_OK` and a trial to play, or `BT_WAIT` or `BT_DONE`. Any number of trials can be out at once.
BtCode bt_run_ask(struct BtRun run, struct BtTrial *trial);
#endif

#if defined(BT_EVOLVE)
// The share of the generations' budget that is used, from 0 to 1. The confirmation and the final scoring follow.
BtCode bt_run_progress(struct BtRun run,
                       double *share);
#endif

#if defined(BT_EVOLVE)
// The winner's mean score on fresh seeds, once the run is done.
BtCode bt_run_score(struct BtRun run, double *score);
#endif

#if defined(BT_EVOLVE)
// Once the run is done: 1 if the winner has beaten the start tree, and 0 if nothing has, so that the start tree
// is the winner. The presets `paper` and `random` do not test that, and give -1.
BtCode bt_run_found_better(struct BtRun run,
                           int32_t *found_better);
#endif

#if defined(BT_EVOLVE)
// What a user should know about the run so far, one sentence on each line, or an empty text. It stays valid as
// long as the run.
BtCode bt_run_warnings(struct BtRun run,
                       const char **warnings);
#endif

#if defined(BT_EVOLVE)
// Reads a number from the experiment's table `[world.game]`. True is 1 and false 0. A key such as
// `spawns.0.x` leads into lists and tables.
BtCode bt_run_number(struct BtRun run, const char *key, double *number);
#endif

#if defined(BT_EVOLVE)
// Reads a text from that table. It stays valid as long as the run.
BtCode bt_run_text(struct BtRun run, const char *key, const char **value);
#endif

#if defined(BT_EVOLVE)
// Saves a run as far as its last whole generation, and frees it even if that fails.
BtCode bt_run_free(struct BtRun run);
#endif

#if defined(BT_EVOLVE)
// Reads a tree file in KDL or JSON, and checks it against a node library's file.
BtCode bt_tree_read(struct BtGame game, const char *path, const char *library, struct BtTree *tree);
#endif

#if defined(BT_EVOLVE)
// The seed that all chance in the trial must come from.
BtCode bt_trial_seed(struct BtTrial trial, uint64_t *seed);
#endif

#if defined(BT_EVOLVE)
// The name of its case, such as a map. It stays valid as long as the trial.
BtCode bt_trial_case(struct BtTrial trial, const char **name);
#endif

#if defined(BT_EVOLVE)
// How many agents a role has. With none, the game plays that role in its own way.
BtCode bt_trial_agents(struct BtTrial trial, const char *role, size_t *count);
#endif

#if defined(BT_EVOLVE)
// Like `bt_agent_new`, on the tree that the trial gives an agent. Its ticks count toward the budget, and show
// in the report. For an NPC that comes back to life, reset its agent or make another with the same index.
BtCode bt_trial_agent_new(struct BtTrial trial,
                          const char *role,
                          size_t index,
                          struct BtGame game,
                          void *user,
                          struct BtAgent *agent);
#endif

#if defined(BT_EVOLVE)
// A fitness event: adds to one of an agent's measures, which all start at 0.
BtCode bt_trial_add(struct BtTrial trial, const char *role, size_t index, const char *measure, double amount);
#endif

#if defined(BT_EVOLVE)
// Replaces one of an agent's measures.
BtCode bt_trial_set(struct BtTrial trial, const char *role, size_t index, const char *measure, double value);
#endif

#if defined(BT_EVOLVE)
// Tells the run what has been measured, and frees the trial even if that fails. Its agents must still be freed.
BtCode bt_trial_tell(struct BtTrial trial);
#endif

#if defined(BT_EVOLVE)
// Frees a trial that could not be played. It gives `BT_ERROR_TRIAL`, with a message that names the seed, and
// the run will ask for the trial again. `cause` may be null.
BtCode bt_trial_fail(struct BtTrial trial, const char *cause);
#endif

// Makes a game that has nodes of these names. It keeps a copy of the callbacks.
BtCode bt_game_new(const char *const *names,
                   size_t name_count,
                   const struct BtCallbacks *callbacks,
                   struct BtGame *game);

// Frees a game. Its trees and agents go on working.
BtCode bt_game_free(struct BtGame game);

// Loads the bytes of a file that `btlab compile` has written. If the game lacks nodes, the error names them.
BtCode bt_tree_load(struct BtGame game, const uint8_t *bytes, size_t length, struct BtTree *tree);

// Frees a tree. The agents that run it go on working.
BtCode bt_tree_free(struct BtTree tree);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BTLAB_H */
