/* The C interface of libfsm (C99). The rules of stepping are those of the C++ interface.
 *
 *     fsm_machine guard;
 *     fsm_create(NULL, &guard);
 *     fsm_add_state(guard, "Idle", NULL);
 *     fsm_add_state(guard, "Chase", NULL);
 *     fsm_add_transition(guard, "Idle", "see", "Chase", NULL);
 *     fsm_fire(guard, fsm_event_id(guard, "see"));
 *     fsm_destroy(guard);
 *
 * Results   A call returns an int32_t: an FSM_ERROR_ status, which is less than FSM_NONE, or else
 *           its result, FSM_OK if it has none. A call that fails has changed nothing, unless the
 *           failure arose in a step, which then ran to its end first.
 * Handles   A null, destroyed or wrong-kind handle is an error, and so is a null pointer where the
 *           comment does not allow one.
 * Strings   are null-terminated UTF-8, paths included. The library copies what it keeps.
 * Lists     A call with a buffer and a `capacity` returns the full count and writes what fits.
 *           The buffer may be null if `capacity` is 0. Text is written null-terminated, and its
 *           count is in bytes without the null. A list of names ends with a null pointer.
 * Structs   that begin with `size` can grow: set it to `sizeof` the struct. Zero is the default of
 *           every other field, and a null pointer to options stands for all defaults.
 * Threads   A chart serves any number of threads. A machine or a crowd belongs to one at a time,
 *           apart from fsm_post and fsm_crowd_post. The library starts no thread.
 */
#ifndef FSM_FSM_H
#define FSM_FSM_H

#include <stdint.h>

/* Define FSM_STATIC when linking the library statically. */
#if defined(FSM_STATIC)
#define FSM_C_API
#elif defined(__GNUC__) && !defined(__clang__) && defined(__ELF__)
/* Sparing each call a jump is a tenth of the cost of fsm_fire. */
#define FSM_C_API __attribute__((visibility("default"), noplt))
#elif !defined(_WIN32)
#define FSM_C_API __attribute__((visibility("default")))
#elif defined(FSM_BUILDING)
#define FSM_C_API __declspec(dllexport)
#else
#define FSM_C_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles, statuses and versions ---------------------------------------------------------- */

/** 0 is null. The handle of a destroyed object never becomes valid again. */
typedef uint64_t fsm_machine;
typedef uint64_t fsm_chart;
typedef uint64_t fsm_crowd;
/** Any of the three. */
typedef uint64_t fsm_handle;

/** The low 32 bits are the agent's number: `first_agent` plus its index in the columns. The high
 * ones count the agents that had this index before, so a despawned agent's id stays invalid. */
typedef uint64_t fsm_agent;

enum { FSM_ABI_VERSION = 1 };

enum {
  FSM_OK = 0,
  FSM_NONE = -1,                   /**< No error: the id of no state, event or transition. */
  FSM_ERROR_INVALID_ARGUMENT = -2, /**< A null pointer, a bad `dt`, an id out of range. */
  FSM_ERROR_UNKNOWN_NAME = -3,     /**< No such name, or a `name()` that is not bound. */
  FSM_ERROR_BAD_CHART = -4,        /**< A file, expression or set of states does not compile. */
  FSM_ERROR_EDIT_REFUSED = -5,     /**< A duplicate, or the removal of an active state. */
  FSM_ERROR_WRONG_MOMENT = -6,     /**< Not possible now, such as fsm_update from a hook. */
  FSM_ERROR_STEP_FAILED = -7,      /**< A statement or an agent failed. The step ran to its end. */
  FSM_ERROR_RUNAWAY = -8,          /**< Stepping did not settle and was stopped. */
  FSM_ERROR_STALE_AGENT = -9,      /**< The agent was despawned, or is not of this crowd. */
  FSM_ERROR_LIMIT = -10,           /**< A full crowd, or a value in <fsm/limits.hpp>. */
  FSM_ERROR_IO = -11,              /**< A file could not be read or written. */
  FSM_ERROR_BAD_HANDLE = -12,      /**< Null, destroyed or of the wrong kind. */
  FSM_ERROR_HOOK_FAILED = -13,     /**< A callback reported failure. The step ran to its end. */
  FSM_ERROR_BUSY = -14,            /**< Another thread is in a call on this crowd. */
  FSM_ERROR_OUT_OF_MEMORY = -15,
  FSM_ERROR_INTERNAL = -16,     /**< Any other exception, such as one thrown by a C++ callback. */
  FSM_ERROR_BAD_SNAPSHOT = -17, /**< Truncated, damaged, foreign, newer, or of the wrong kind. */
  FSM_ERROR_MISMATCH = -18      /**< Part of a snapshot has no place in this chart. */
};

/** The FSM_ABI_VERSION that the library was built with. Bindings compare it when loading. */
FSM_C_API int32_t fsm_abi_version(void);
/** The release, such as "1.2.0". */
FSM_C_API const char* fsm_version(void);
/** Why this thread's last failing call failed; "" if none has. Valid until the next one fails.
 * A message beyond 4 KiB ends in "...": fsm_chart_options has a way to all of a chart's errors. */
FSM_C_API const char* fsm_last_error(void);
/** The status that goes with fsm_last_error; FSM_OK if no call has failed. */
FSM_C_API int32_t fsm_last_status(void);

/** Gives `size` bytes, aligned as by malloc, or null for FSM_ERROR_OUT_OF_MEMORY. */
typedef void* (*fsm_allocate_hook)(void* user, uint64_t size);
typedef void (*fsm_release_hook)(void* user, void* memory);
/** Has the stand-alone shared library take its memory from the host. It must be the first call,
 * and the two must work, on each thread that uses the library, until that is unloaded. Other builds
 * use the host's operator new, and refuse. */
FSM_C_API int32_t fsm_set_allocator(fsm_allocate_hook allocate, fsm_release_hook release,
                                    void* user);

/* ---- Names and ids, for a chart, a machine or a crowd ---------------------------------------- */

/** Kinds of state. */
enum {
  FSM_STATE_NORMAL = 0,          /**< A leaf, or a parent with one active child. */
  FSM_STATE_PARALLEL = 1,        /**< All of its children, the regions, are active at once. */
  FSM_STATE_FINAL = 2,           /**< Completes its parent, or at the top level the machine. */
  FSM_STATE_SHALLOW_HISTORY = 3, /**< A target that resumes the child that its parent was in. */
  FSM_STATE_DEEP_HISTORY = 4     /**< A target that resumes the leaves that its parent was in. */
};

/** How a parent picks its child, whenever it is entered without a named one. */
enum {
  FSM_CHOOSE_INITIAL = 0, /**< It starts in its initial state. */
  FSM_CHOOSE_BEST = 1,    /**< The child with the highest score; of equals, the first. */
  FSM_CHOOSE_WEIGHTED = 2 /**< A child drawn in proportion to the scores. */
};

/** Types of variable, with the elements of their columns in a crowd. */
enum {
  FSM_TYPE_NUMBER = 0, /**< double */
  FSM_TYPE_BOOL = 1,   /**< uint8_t */
  FSM_TYPE_FLOAT = 2,  /**< float */
  FSM_TYPE_INT = 3,    /**< int32_t; storing a fraction or a value out of range is an error. */
  FSM_TYPE_SYMBOL = 4  /**< int32_t; the value is the id of a symbol, here and in every call. */
};

/** Flags of a transition. */
enum {
  FSM_TRANSITION_ALWAYS = 1,    /**< Immediate: taken as soon as it is enabled. */
  FSM_TRANSITION_ANY = 2,       /**< Interrupts whatever is active beneath its source. */
  FSM_TRANSITION_REENTER = 4,   /**< With ANY: restarts an active target, instead of holding. */
  FSM_TRANSITION_FORCE = 8,     /**< Does not wait for states that must finish. */
  FSM_TRANSITION_INTERNAL = 16, /**< Does not exit its source on the way to a descendant. */
  FSM_TRANSITION_AFTER = 32,    /**< Has an `after`. Need only be given for one of 0 seconds. */
  FSM_TRANSITION_POLLED = 64,   /**< Tried once per update. Reported, never given. */
  FSM_TRANSITION_PUSH = 128,    /**< Suspends the states that it would exit. */
  FSM_TRANSITION_POP = 256      /**< Without a target: exits the pushed state and resumes those. */
};

/* Ids count from 0. They hold for every machine and crowd of one chart, and survive edits. */

FSM_C_API int32_t fsm_state_id(fsm_handle handle, const char* name);
/** A machine or a crowd also accepts, and from then on knows, a name that only a prefix or a
 * wildcard matches. That id too holds for the whole chart. */
FSM_C_API int32_t fsm_event_id(fsm_handle handle, const char* name);
/** The same for a member of one of the host's enums, which a machine or a crowd accepts even if
 * nothing in the chart names it. */
FSM_C_API int32_t fsm_enum_event_id(fsm_handle handle, const char* name);
FSM_C_API int32_t fsm_variable_id(fsm_handle handle, const char* name);
/** Of a guard or an action that the chart calls as `name()`. */
FSM_C_API int32_t fsm_action_id(fsm_handle handle, const char* name);
/** What the part that is in the state `part` calls `name`: "Slam/Windup" for "Windup". */
FSM_C_API int32_t fsm_part_state(fsm_handle handle, int32_t part, const char* name);
/** The same for a variable. One that was given a location is that location. */
FSM_C_API int32_t fsm_part_variable(fsm_handle handle, int32_t part, const char* name);
/** 1 or 0, like every call that asks a question. */
FSM_C_API int32_t fsm_has_state(fsm_handle handle, const char* name);

/* A name lives as long as the handle. It is "" for FSM_NONE, and null if the call fails. */

FSM_C_API const char* fsm_state_name(fsm_handle handle, int32_t state);
FSM_C_API const char* fsm_event_name(fsm_handle handle, int32_t event);
FSM_C_API const char* fsm_variable_name(fsm_handle handle, int32_t variable);
FSM_C_API const char* fsm_action_name(fsm_handle handle, int32_t action);

/** In document order: each parent before its children. */
FSM_C_API int32_t fsm_states(fsm_handle handle, int32_t* states, int32_t capacity);
FSM_C_API int32_t fsm_events(fsm_handle handle, int32_t* events, int32_t capacity);
FSM_C_API int32_t fsm_variables(fsm_handle handle, int32_t* variables, int32_t capacity);
FSM_C_API int32_t fsm_actions(fsm_handle handle, int32_t* actions, int32_t capacity);
/** In the order added. */
FSM_C_API int32_t fsm_transitions(fsm_handle handle, int32_t* transitions, int32_t capacity);

/** An FSM_STATE_ kind. */
FSM_C_API int32_t fsm_state_kind(fsm_handle handle, int32_t state);
/** FSM_NONE at the top level. */
FSM_C_API int32_t fsm_state_parent(fsm_handle handle, int32_t state);
/** In document order, histories included. */
FSM_C_API int32_t fsm_state_children(fsm_handle handle, int32_t state, int32_t* states,
                                     int32_t capacity);
/** Empty unless it was named. */
FSM_C_API int32_t fsm_state_initial(fsm_handle handle, int32_t state, int32_t* states,
                                    int32_t capacity);
/** An FSM_CHOOSE_ constant. */
FSM_C_API int32_t fsm_state_choose(fsm_handle handle, int32_t state);
/* These three are as in fsm_state_options. */
FSM_C_API int32_t fsm_state_score(fsm_handle handle, int32_t state, char* text, int32_t capacity);
FSM_C_API int32_t fsm_state_defer(fsm_handle handle, int32_t state, char* text, int32_t capacity);
FSM_C_API int32_t fsm_state_tags(fsm_handle handle, int32_t state, char* text, int32_t capacity);
/** Those that leave the state, in the order added. */
FSM_C_API int32_t fsm_state_transitions(fsm_handle handle, int32_t state, int32_t* transitions,
                                        int32_t capacity);

/** An FSM_TYPE_. */
FSM_C_API int32_t fsm_variable_type(fsm_handle handle, int32_t variable);
/** Whether a crowd has one value of it for all agents, which only the host sets. */
FSM_C_API int32_t fsm_variable_is_shared(fsm_handle handle, int32_t variable);

/* Symbols, such as 'grunt', and constants have ids and names as the others do. */

FSM_C_API int32_t fsm_symbol_id(fsm_handle handle, const char* name);
FSM_C_API const char* fsm_symbol_name(fsm_handle handle, int32_t symbol);
FSM_C_API int32_t fsm_symbols(fsm_handle handle, int32_t* symbols, int32_t capacity);
/** The number as which an event carries the symbol. Unlike the id, it holds in every chart. */
FSM_C_API int32_t fsm_symbol_data(fsm_handle handle, int32_t symbol, double* data);
/** The symbol that such a number stands for; FSM_NONE for an ordinary number. */
FSM_C_API int32_t fsm_symbol_in(fsm_handle handle, double data);

enum {
  FSM_CONSTANT_SINGLE = 0,
  FSM_CONSTANT_TABLE = 1, /**< Its keys are the ids of symbols. */
  FSM_CONSTANT_LIST = 2   /**< Its keys count from 0. */
};

typedef struct fsm_table_entry {
  double value;
  int32_t key;
} fsm_table_entry;

FSM_C_API int32_t fsm_constant_id(fsm_handle handle, const char* name);
FSM_C_API const char* fsm_constant_name(fsm_handle handle, int32_t constant);
FSM_C_API int32_t fsm_constants(fsm_handle handle, int32_t* constants, int32_t capacity);
/** The FSM_TYPE_ of its value, or of its entries. */
FSM_C_API int32_t fsm_constant_type(fsm_handle handle, int32_t constant);
/** Returns an FSM_CONSTANT_. The value is 0 unless it is a single one. */
FSM_C_API int32_t fsm_constant_value(fsm_handle handle, int32_t constant, double* value);
/** In the order written. */
FSM_C_API int32_t fsm_constant_entries(fsm_handle handle, int32_t constant,
                                       fsm_table_entry* entries, int32_t capacity);
/** What it comes to, as a chart would write it. */
FSM_C_API int32_t fsm_constant_text(fsm_handle handle, int32_t constant, char* text,
                                    int32_t capacity);

/** FSM_NONE for the machine's own. */
FSM_C_API int32_t fsm_transition_source(fsm_handle handle, int32_t transition);
FSM_C_API int32_t fsm_transition_targets(fsm_handle handle, int32_t transition, int32_t* states,
                                         int32_t capacity);
/** Its FSM_TRANSITION_ flags. */
FSM_C_API int32_t fsm_transition_flags(fsm_handle handle, int32_t transition);
/** Says whether it has an `after`; `seconds` is 0 if not. */
FSM_C_API int32_t fsm_transition_after(fsm_handle handle, int32_t transition, double* seconds);
/** Its event descriptors, separated by spaces. */
FSM_C_API int32_t fsm_transition_on(fsm_handle handle, int32_t transition, char* text,
                                    int32_t capacity);
FSM_C_API int32_t fsm_transition_when(fsm_handle handle, int32_t transition, char* text,
                                      int32_t capacity);
FSM_C_API int32_t fsm_transition_after_expr(fsm_handle handle, int32_t transition, char* text,
                                            int32_t capacity);
/** In seconds, as an expression. */
FSM_C_API int32_t fsm_transition_every(fsm_handle handle, int32_t transition, char* text,
                                       int32_t capacity);
FSM_C_API int32_t fsm_transition_rate(fsm_handle handle, int32_t transition, char* text,
                                      int32_t capacity);

/* ---- Charts: checked, read-only and shared --------------------------------------------------- */

/** One finding about a chart. */
typedef struct fsm_diagnostic {
  const char* file; /**< "" for a chart built in code. */
  const char* message;
  int32_t line; /**< From 1; 0 where there is none. */
} fsm_diagnostic;

/** `error` is valid until the callback returns. A negative result asks for no more. */
typedef int32_t (*fsm_error_hook)(void* user, const fsm_diagnostic* error);

typedef struct fsm_file {
  const void* bytes;
  uint64_t length;
} fsm_file;

/** Finds a file that a chart uses as a part: `path` begins with the folder of the chart's own.
 * Gives 1 and fills `file`, whose bytes must last until the next call or the end of loading, or 0
 * if there is no such file. A negative result ends loading with FSM_ERROR_HOOK_FAILED. */
typedef int32_t (*fsm_resolver)(void* user, const char* path, fsm_file* file);

typedef struct fsm_chart_options {
  uint32_t size;
  /** Hears each error of a chart that gives FSM_ERROR_BAD_CHART, however many there are. */
  fsm_error_hook on_error;
  void* user;
  /** Finds the files of parts. If null, fsm_chart_load reads them, and fsm_chart_parse does not. */
  fsm_resolver resolver;
} fsm_chart_options;

/* A call that makes a handle sets it to 0 on failure. The caller destroys what it gets. */

/** Reads an SCXML file. */
FSM_C_API int32_t fsm_chart_load(const char* path, const fsm_chart_options* options,
                                 fsm_chart* chart);
/** The same from a file's bytes. `file` stands for it in messages, and may be null. */
FSM_C_API int32_t fsm_chart_parse(const char* scxml, int32_t length, const char* file,
                                  const fsm_chart_options* options, fsm_chart* chart);
/** A new handle to the chart of a chart, a crowd, or a machine as it is built now.
 * Callbacks stay with the machine. */
FSM_C_API int32_t fsm_get_chart(fsm_handle handle, const fsm_chart_options* options,
                                fsm_chart* chart);
/** Machines and crowds that were made from it go on working. */
FSM_C_API int32_t fsm_chart_destroy(fsm_chart chart);
/** The `name` attribute of the file, or "". It lives as long as the handle; null on failure. */
FSM_C_API const char* fsm_chart_name(fsm_chart chart);
/** What loading noticed; fsm_chart_check looks for more. The strings live as long as the handle. */
FSM_C_API int32_t fsm_chart_warnings(fsm_chart chart, fsm_diagnostic* warnings, int32_t capacity);

/* ---- Machines: making and building ----------------------------------------------------------- */

/* Callbacks run inside the step, on the caller's thread, and must return: no longjmp, and no
 * exception of another language. What they fire is queued, and what they edit takes effect when
 * the step is over. A negative result is a failure: the step runs to its end, a guard counts as
 * false, and then the call returns FSM_ERROR_HOOK_FAILED. `user` is never owned or released. */

/** `from` and `to` are the first leaves that the transition leaves and enters: FSM_NONE on starting
 * and on stopping. `event` is FSM_NONE for polled and immediate transitions and direct changes. */
typedef int32_t (*fsm_change_hook)(void* user, int32_t from, int32_t to, int32_t event);
/** `dt` is in seconds. */
typedef int32_t (*fsm_update_hook)(void* user, double dt);
typedef int32_t (*fsm_plain_hook)(void* user);
/** `text` is valid until the callback returns. */
typedef int32_t (*fsm_log_hook)(void* user, const char* text);

/** `bytes` is valid until the callback returns. */
typedef int32_t (*fsm_bytes_hook)(void* user, const void* bytes, uint64_t size);

/** The behaviour of one state. A null hook costs nothing. */
typedef struct fsm_hooks {
  uint32_t size;
  void* user;
  fsm_change_hook on_enter;
  fsm_update_hook on_update; /**< Acts, once per update while the state is active. */
  fsm_plain_hook reason;     /**< Decides whether to leave, after every active state has acted. */
  fsm_plain_hook can_exit;   /**< While this gives 0, transitions that are not forced wait. */
  fsm_change_hook on_exit;
  /** Gives the state's own part of a snapshot to fsm_save_bytes. Needs `restore` too. */
  fsm_plain_hook save;
  /** Takes that back. If it fails, the machine and its other states stay as they were. */
  fsm_bytes_hook restore;
  /** In place of `on_exit` and `on_enter`, when a push interrupts the state and a pop ends that. */
  fsm_change_hook on_suspend;
  fsm_change_hook on_resume;
} fsm_hooks;

/** Flags of a machine. */
enum {
  /** Searches the chart for every step, and uses nothing that was worked out in advance. It is
   * slower and must give the same results, so tests hold the rest of the library to it. */
  FSM_MACHINE_PLAIN_STEP = 1
};

typedef struct fsm_machine_options {
  uint32_t size;
  /** For `Math.random()`. If null it is a fresh one, which fsm_seed gives back. */
  const uint64_t* seed;
  /** Shared until the machine's first edit. If 0 the machine is empty. */
  fsm_chart chart;
  /** The machine draws the same numbers as this agent of a crowd with the same seed. */
  fsm_agent agent;
  uint64_t flags; /**< FSM_MACHINE_ flags. */
} fsm_machine_options;

typedef struct fsm_state_options {
  uint32_t size;
  int32_t kind;       /**< An FSM_STATE_ kind. */
  const char* parent; /**< A state added before; null for the top level. */
  /** The descendants to start in, by default the first child. For a history: where to go while it
   * has no record. */
  const char* const* initial;
  const char* enter_action; /**< Statements, such as "ammo -= 1; shoot()". */
  const char* update_action;
  const char* exit_action;
  const char* exit_when; /**< While this expression is false, the state refuses to be left. */
  /** The only targets of a direct change out of this state. Null allows all. */
  const char* const* allow;
  const fsm_hooks* hooks;
  const char* score; /**< An expression, for its parent's choice. */
  const char* defer; /**< Events to keep while it is active, separated by spaces. */
  const char* tags;  /**< For fsm_has_tag, separated by spaces. */
  int32_t choose;    /**< An FSM_CHOOSE_ constant. */
} fsm_state_options;

typedef struct fsm_transition_options {
  uint32_t size;
  uint32_t flags;         /**< FSM_TRANSITION_ flags. */
  double after;           /**< Holds once the source has been active for this many seconds. */
  const char* after_expr; /**< The same as an expression, evaluated on entering the source. */
  const char* when;       /**< The guard, such as "distance < 10 && can_see()". */
  const char* action;     /**< Statements. */
  const char* const* more_targets; /**< Beside `to`, each in another region. */
  double every;     /**< If not 0: due at each multiple of so many seconds since the entry. */
  const char* rate; /**< A chance per second, as an expression. */
} fsm_transition_options;

/** What one use of a part says about one of its constants or variables. The last field that is set
 * counts. */
typedef struct fsm_param {
  const char* name;
  double value;         /**< Its value, or the initial one of a variable. */
  const char* symbol;   /**< The same as the name of a symbol. */
  const char* expr;     /**< The same as an expression in the machine's names. */
  const char* location; /**< The part's variable is this one of the machine. */
} fsm_param;

FSM_C_API int32_t fsm_create(const fsm_machine_options* options, fsm_machine* machine);
/** Calls no callback, and may come from any thread, such as a finalizer's, while no other is using
 * the machine. From one of the machine's own hooks it takes effect when the outermost call returns,
 * and until then the remaining hooks run and can use the handle. */
FSM_C_API int32_t fsm_destroy(fsm_machine machine);

/* Building also works while the machine runs. Each edit is checked at once, except for the names
 * that it refers to, which may be added later: the next step checks those. */

/** Returns the state's id. */
FSM_C_API int32_t fsm_add_state(fsm_machine machine, const char* name,
                                const fsm_state_options* options);
/** Adds a state with a copy of the chart in it, and returns its id, which fsm_part_state and
 * fsm_part_variable take. The variables and constants that `parameters` name must be added first.
 */
FSM_C_API int32_t fsm_mount(fsm_machine machine, const char* name, fsm_chart chart,
                            const fsm_param* parameters, int32_t count,
                            const fsm_state_options* options);
/** With its descendants and the transitions to and from them. Refused while it is active. */
FSM_C_API int32_t fsm_remove_state(fsm_machine machine, int32_t state);
/** Where the machine starts, by default the first state added. */
FSM_C_API int32_t fsm_set_initial(fsm_machine machine, const char* const* states);

/** Returns the transition's id.
 * `from`: null for the machine itself.
 * `on`: events, separated by spaces; `hit` also matches `hit.fire`, and `*` all. If null, the
 *       transition is FSM_TRANSITION_ALWAYS or has `every`, or else is polled and needs `when`,
 *       `after` or `rate`.
 * `to`: null to run the action and stay. */
FSM_C_API int32_t fsm_add_transition(fsm_machine machine, const char* from, const char* on,
                                     const char* to, const fsm_transition_options* options);
FSM_C_API int32_t fsm_remove_transition(fsm_machine machine, int32_t transition);
/** Removes the state's transitions that name `event`, and says whether there was one. */
FSM_C_API int32_t fsm_remove_transitions_on(fsm_machine machine, int32_t state, const char* event);
FSM_C_API int32_t fsm_remove_transitions_to(fsm_machine machine, int32_t state, const char* target);
/** The target of the state's first transition that names `event`, or FSM_NONE. */
FSM_C_API int32_t fsm_target_of(fsm_machine machine, int32_t state, const char* event);

/** Declares an event that no transition names, and returns its id. */
FSM_C_API int32_t fsm_add_event(fsm_machine machine, const char* name);
/** `type` is an FSM_TYPE_. Returns the variable's id. */
FSM_C_API int32_t fsm_add_variable(fsm_machine machine, const char* name, double initial,
                                   int32_t type);
/** The same for a shared value. fsm_stop keeps it. */
FSM_C_API int32_t fsm_add_shared(fsm_machine machine, const char* name, double initial,
                                 int32_t type);
/** Either of those for a symbol, which is declared with it if need be. */
FSM_C_API int32_t fsm_add_symbol_variable(fsm_machine machine, const char* name, const char* symbol,
                                          int32_t is_shared);
/** `expression` is such as `12`, `2 * SIGHT`, `'grunt'` or the table `{grunt: 2, archer: 20}`. */
FSM_C_API int32_t fsm_add_constant(fsm_machine machine, const char* name, const char* expression);
/** Declares a symbol, unless the machine has it already, and returns its id. */
FSM_C_API int32_t fsm_add_symbol(fsm_machine machine, const char* name);

/* ---- Machines: behaviour. None of this is an edit, so the chart stays shared ----------------- */

/** Gives a state these hooks in place of any that it had. */
FSM_C_API int32_t fsm_attach(fsm_machine machine, int32_t state, const fsm_hooks* hooks);
/** What `name()` means in guards: true if positive. An unbound call is an error at start. */
FSM_C_API int32_t fsm_bind_guard(fsm_machine machine, const char* name, fsm_change_hook guard,
                                 void* user);
/** A callback of fsm_bind_guard that ends with this call gives `name()` this value, as for a score
 * or a delay. It should then return whether the value is not 0. */
FSM_C_API int32_t fsm_give_number(fsm_machine machine, double value);
FSM_C_API int32_t fsm_bind_action(fsm_machine machine, const char* name, fsm_change_hook action,
                                  void* user);
/** The arguments of the action that is running, as in `shoot(range, 3)`. Otherwise there are none.
 */
FSM_C_API int32_t fsm_args(fsm_machine machine, double* values, int32_t capacity);
/** 0 if no call of the chart has arguments. A binding need then not ask for them. */
FSM_C_API int32_t fsm_passes_args(fsm_machine machine);

/* Listeners run in the order added, after the state's actions and hooks. Each call returns an id
 * for fsm_remove_listener. */

FSM_C_API int32_t fsm_on_enter(fsm_machine machine, int32_t state, fsm_change_hook listener,
                               void* user);
FSM_C_API int32_t fsm_on_exit(fsm_machine machine, int32_t state, fsm_change_hook listener,
                              void* user);
FSM_C_API int32_t fsm_on_suspend(fsm_machine machine, int32_t state, fsm_change_hook listener,
                                 void* user);
FSM_C_API int32_t fsm_on_resume(fsm_machine machine, int32_t state, fsm_change_hook listener,
                                void* user);
FSM_C_API int32_t fsm_on_update(fsm_machine machine, int32_t state, fsm_update_hook listener,
                                void* user);
/** Hears of every leaf entered or resumed, at any depth, as `to`. */
FSM_C_API int32_t fsm_on_change(fsm_machine machine, fsm_change_hook listener, void* user);
/** Hears of every event that nothing took, with the current leaf as `from`. */
FSM_C_API int32_t fsm_on_ignored(fsm_machine machine, fsm_change_hook listener, void* user);
/** Hears what the chart logs, which is otherwise dropped. */
FSM_C_API int32_t fsm_on_log(fsm_machine machine, fsm_log_hook listener, void* user);
/** Hears at once of each event that the chart sends to the host. fsm_event_number has its data. */
FSM_C_API int32_t fsm_on_host_event(fsm_machine machine, fsm_change_hook listener, void* user);
/** Says whether there was such a listener. */
FSM_C_API int32_t fsm_remove_listener(fsm_machine machine, int32_t listener);

/* ---- Event data ------------------------------------------------------------------------------ */

typedef struct fsm_field {
  const char* name; /**< "amount" for `_event.data.amount`; null for `_event.data` itself. */
  double value;
} fsm_field;

/** What an event carries. A null pointer to it stands for nothing. */
typedef struct fsm_event_data {
  uint32_t size;
  int32_t field_count;
  const fsm_field* fields; /**< Copied when the event is kept. */
  /** The host's, for hooks to read; the library never looks at it or releases it. Keep it alive
   * for the call, and then while fsm_held_objects lists it. Not for crowds. */
  void* object;
  /** In place of an object: a value as plain bytes, which are copied when the event is kept, and
   * saved with it. Not for crowds. */
  const void* bytes;
  uint64_t byte_count;
} fsm_event_data;

/* What the event of the running hook carries. Outside a hook: FSM_ERROR_WRONG_MOMENT. */

/** `name` is as in fsm_field. A number that the event does not carry is NaN. */
FSM_C_API int32_t fsm_event_number(fsm_machine machine, const char* name, double* value);
/** The named numbers. The names live as long as the handle. */
FSM_C_API int32_t fsm_event_fields(fsm_machine machine, fsm_field* fields, int32_t capacity);
/** Null if there is none. */
FSM_C_API int32_t fsm_event_object(fsm_machine machine, void** object);
/** Returns their count, which is 0 if there are none. They last until the hook returns. */
FSM_C_API int32_t fsm_event_bytes(fsm_machine machine, const void** bytes);

/** The objects of the events that the machine still keeps: queued, posted, delayed, deferred or
 * waiting. */
FSM_C_API int32_t fsm_held_objects(fsm_machine machine, void** objects, int32_t capacity);
/** 0 if callbacks can only meet the event data that the host gave, since no statement of the chart
 * raises or sends any, other than to the host. A binding need then not ask for it. */
FSM_C_API int32_t fsm_sends_data(fsm_machine machine);

/* ---- Machines: running. A call that steps starts a machine that is not started --------------- */

/** Outcomes: what became of an event or a direct change. */
enum {
  FSM_HANDLED = 0, /**< A transition took it. */
  FSM_IGNORED = 1, /**< No transition takes it in the active states. */
  FSM_QUEUED = 2,  /**< It came from a hook, and is handled after the current step. */
  FSM_WAITING = 3, /**< Its transition waits for a state that must finish. */
  FSM_REFUSED = 4, /**< A direct change to a state that is active or not allowed. */
  FSM_DEFERRED = 5 /**< Nothing took it, and an active state keeps it for later. */
};

/** Enters the initial states. A finished machine begins afresh; a running one is left alone. */
FSM_C_API int32_t fsm_start(fsm_machine machine);
/** Starts a new or stopped machine in these states, and runs no action or callback. */
FSM_C_API int32_t fsm_start_in(fsm_machine machine, const char* const* states);
/** Runs the exit hooks, then resets variables, history, timers and events. */
FSM_C_API int32_t fsm_stop(fsm_machine machine);
/** Makes fsm_update do nothing until fsm_resume. fsm_fire still works. */
FSM_C_API int32_t fsm_pause(fsm_machine machine);
FSM_C_API int32_t fsm_resume(fsm_machine machine);

/** Handles the event and all that follows from it. Returns the outcome. */
FSM_C_API int32_t fsm_fire(fsm_machine machine, int32_t event);
FSM_C_API int32_t fsm_fire_with(fsm_machine machine, int32_t event, const fsm_event_data* data);
/** Queues the event for the next update. Safe from any thread, even against fsm_destroy. */
FSM_C_API int32_t fsm_post(fsm_machine machine, int32_t event, const fsm_event_data* data);
/** The same for a thread that cannot look the id up. See fsm_enum_event_id for `is_enum_member`. */
FSM_C_API int32_t fsm_post_named(fsm_machine machine, const char* event, int32_t is_enum_member,
                                 const fsm_event_data* data);
/** Fires the event once the clock has advanced by `delay` seconds. `id`, which may be null, is for
 * fsm_cancel. */
FSM_C_API int32_t fsm_send(fsm_machine machine, int32_t event, double delay, const char* id,
                           const fsm_event_data* data);
/** Withdraws the delayed events that were sent with this id, by the host or by the chart. */
FSM_C_API int32_t fsm_cancel(fsm_machine machine, const char* id);
/** Advances the clock by `dt` seconds, runs the active states and takes the polled transitions. */
FSM_C_API int32_t fsm_update(fsm_machine machine, double dt);

/** Goes to a state without a declared transition, and returns the outcome. If `force` is 0 it waits
 * for states that must finish. */
FSM_C_API int32_t fsm_change_state(fsm_machine machine, int32_t state, int32_t force);
/** The same, but it restarts a state that is active. */
FSM_C_API int32_t fsm_reenter(fsm_machine machine, int32_t state, int32_t force);
/** As fsm_change_state, but it suspends the states that it would exit. */
FSM_C_API int32_t fsm_push(fsm_machine machine, int32_t state, int32_t force);
/** Exits the state that was pushed last, and resumes what that suspended. FSM_ERROR_STEP_FAILED if
 * nothing is pushed. */
FSM_C_API int32_t fsm_pop(fsm_machine machine, int32_t force);
/** Changes back to fsm_previous. */
FSM_C_API int32_t fsm_revert(fsm_machine machine, int32_t force);
FSM_C_API int32_t fsm_clear_waiting(fsm_machine machine);

FSM_C_API int32_t fsm_get(fsm_machine machine, int32_t variable, double* value);
/** Never steps the machine. */
FSM_C_API int32_t fsm_set(fsm_machine machine, int32_t variable, double value);
/** Draws the next number of `Math.random()`, in [0, 1). */
FSM_C_API int32_t fsm_random(fsm_machine machine, double* value);

/* ---- Machines: calm updates, for bindings ---------------------------------------------------- */

/* Most updates are calm: hooks run, every guard says no, and only the clock moves. Where calls
 * between languages are dear, a binding can do those itself. The library lists the callbacks that
 * the next update would call, and the binding walks the list. It must equal this:
 *
 *     if (calm->status == FSM_CALM_STALE) fsm_calm_refresh(machine);
 *     if (calm->status != FSM_CALM_READY || calm->has_posts || ticks >= calm->ticks_left)
 *       return fsm_update(machine, dt);
 *     calm->ticks_left -= ticks;
 *     calm->dt = dt;
 *     calm->status = FSM_CALM_WALKING;
 *     for (int32_t at = 0, next; at < calm->count; at = next) {
 *       const fsm_calm_step* step = &calm->steps[at];
 *       int32_t result = call_back(step);
 *       next = result > 0 ? step->if_true : step->if_false;
 *       if (result < 0 || next == FSM_CALM_HAND_OVER || calm->status != FSM_CALM_WALKING)
 *         return fsm_calm_finish(machine, at, result);
 *     }
 *     calm->status = FSM_CALM_READY;
 *     return FSM_OK;
 *
 * `ticks` is what fsm_calm_ticks gives for `dt`. The result, the callbacks and their order, and all
 * that can be seen of the machine afterwards are those of fsm_update. A callback may call the
 * library as it otherwise could, and finds the machine in the middle of an update. A walk that has
 * begun must reach one of its two ends, whatever a callback throws. */

/** Kinds of step: which callback the step's `user` was given with. */
enum {
  FSM_CALM_ON_UPDATE = 0, /**< The `on_update` of an fsm_hooks. */
  FSM_CALM_LISTENER = 1,  /**< One of fsm_on_update. */
  FSM_CALM_REASON = 2,    /**< The `reason` of an fsm_hooks. */
  FSM_CALM_GUARD = 3      /**< One of fsm_bind_guard. Its `event` is FSM_NONE. */
};

/** In place of a next step: the rest of the update is for fsm_calm_finish. */
enum { FSM_CALM_HAND_OVER = 255 };

/** Statuses of a list. */
enum {
  FSM_CALM_STALE = 0,   /**< A call may have changed the machine since the list was made. */
  FSM_CALM_NONE = 1,    /**< There is no list now, as when the machine is paused or traced. */
  FSM_CALM_READY = 2,   /**< It can be walked. */
  FSM_CALM_WALKING = 3, /**< The binding is walking it. */
  FSM_CALM_JOINED = 4   /**< The same, but a callback has made a call that is more than a query. */
};

/** Two lists of one machine whose bytes are equal do the same with the same `user`s. */
typedef struct fsm_calm_step {
  void* user;
  uint16_t from; /**< What a guard is told. For the other callbacks, both are their state. */
  uint16_t to;
  uint8_t kind;     /**< An FSM_CALM_ kind. */
  uint8_t if_false; /**< A later step, `count` or FSM_CALM_HAND_OVER. */
  uint8_t if_true;  /**< The same; it differs only for a guard. */
  uint8_t reserved_call;
  uint64_t reserved_place;
} fsm_calm_step;

/** The binding writes only `status`, `ticks_left` and `dt`, and only as above. */
typedef struct fsm_calm {
  int32_t status;     /**< An FSM_CALM_ status. */
  int32_t has_posts;  /**< Any thread may set it, so read it afresh for each update. */
  int64_t ticks_left; /**< Until a delay runs out or an event falls due. */
  double dt;
  /** These two change only in fsm_calm_refresh, fsm_calm_finish and fsm_update. */
  const fsm_calm_step* steps;
  int32_t count;
} fsm_calm;

/** The machine's list. It stays at this address until the machine is destroyed, and then may become
 * another machine's: forget it on fsm_destroy, after the walk if that came from a callback. */
FSM_C_API int32_t fsm_calm_get(fsm_machine machine, fsm_calm** calm);
/** How far an update of `dt` seconds advances any machine's clock; worth remembering for the last
 * `dt`. If `dt` is bad it fails and gives INT64_MAX, which leads the walk to fsm_update. */
FSM_C_API int32_t fsm_calm_ticks(double dt, int64_t* ticks);
/** Makes a stale list anew, and returns its status. It calls no callback and steps nothing. From
 * the first time on, fsm_update and fsm_calm_finish also do so, unless they fail. */
FSM_C_API int32_t fsm_calm_refresh(fsm_machine machine);
/** Ends a walk: does the rest of the update after `steps[step]`, whose callback gave `result`. */
FSM_C_API int32_t fsm_calm_finish(fsm_machine machine, int32_t step, int32_t result);

/* ---- Machines: calm events, for bindings ----------------------------------------------------- */

/* Likewise, most events are ignored, or take a route that no guard decides and on which only the
 * host's code runs. A binding can follow those itself. It notes each event that it takes, and the
 * library catches up at the next call. Its `fire` must equal this:
 *
 *     if (events->status != FSM_CALM_READY || event < 0 || event >= events->event_count ||
 *         calm->status == FSM_CALM_WALKING) return fsm_fire(machine, event);
 *     const fsm_calm_route* route = &events->row[event];
 *     if ((route->involves & events->bars) != 0) return fsm_fire(machine, event);
 *     if (route->visit_count == 0) return FSM_IGNORED;
 *     if (events->taken_count == FSM_CALM_MOST_TAKEN) return fsm_fire(machine, event);
 *     events->taken[events->taken_count] = event;
 *     events->status = FSM_CALM_WALKING;
 *     calm->status = FSM_CALM_STALE;
 *     for (int32_t at = 0; at < 2 * route->visit_count; ++at) {
 *       events->at = at;
 *       int32_t result = at % 2 == 0 ? call_hook(route->visits[at / 2])
 *                                    : call_only_listener(route->visits[at / 2]);
 *       if (result < 0 || events->status != FSM_CALM_WALKING ||
 *           (at % 2 == 0 && has_several_listeners(route->visits[at / 2])))
 *         return fsm_calm_events_finish(machine, result);
 *     }
 *     events->row = route->next_row;
 *     events->taken_count += 1;
 *     events->status = FSM_CALM_READY;
 *     return FSM_HANDLED;
 *
 * Both calls give 0 where there is no such callback. A binding that walks no calm updates leaves
 * `calm` out. A callback may call the library, and finds the machine in the middle of the
 * transition. The chart cannot read the event's data, so the binding keeps that to itself. */

/** Kinds of visit. */
enum {
  FSM_VISIT_EXIT = 0,   /**< A state's `on_exit`, then its listeners of fsm_on_exit. */
  FSM_VISIT_ENTRY = 1,  /**< Its `on_enter`, then those of fsm_on_enter. */
  FSM_VISIT_CHANGE = 2, /**< No hook, then those of fsm_on_change. */
  FSM_VISIT_ACTION = 3  /**< No hook, then what fsm_bind_action has bound. */
};

enum { FSM_CALM_MOST_TAKEN = 24 };

typedef struct fsm_calm_visit {
  int32_t kind;    /**< An FSM_VISIT_ kind. */
  int32_t subject; /**< The id of a state, or of an action. */
} fsm_calm_visit;

/** What one event does in one leaf. */
typedef struct fsm_calm_route {
  const void* next_row;
  const fsm_calm_visit* visits;
  int32_t visit_count;
  uint32_t involves;
  int32_t from; /**< What its callbacks are told. */
  int32_t to;
} fsm_calm_route;

/** The binding writes to it only as above. */
typedef struct fsm_calm_events {
  int32_t status; /**< An FSM_CALM_ status. */
  int32_t event_count;
  const fsm_calm_route* row;
  uint32_t bars;
  int32_t at;
  int32_t taken_count;
  uint8_t* taken;
} fsm_calm_events;

/** It lasts until the machine is destroyed. From now on fsm_fire, fsm_fire_with, fsm_update and the
 * fsm_calm_ calls leave it ready, unless they fail or the machine is not at rest. */
FSM_C_API int32_t fsm_calm_events_get(fsm_machine machine, fsm_calm_events** events);
/** Ends a walk: does the rest of the event after `at`, whose callback gave `result`. For the
 * remaining callbacks of that event, fsm_event_object gives the address of the fsm_calm_events. */
FSM_C_API int32_t fsm_calm_events_finish(fsm_machine machine, int32_t result);

/* ---- Machines: queries ----------------------------------------------------------------------- */

/** A transition or a direct change that waits for a state to finish. */
typedef struct fsm_waiting_change {
  int32_t transition; /**< FSM_NONE for a direct change. */
  int32_t from;       /**< FSM_NONE for the machine's own transitions. */
  int32_t to;
  int32_t event;
} fsm_waiting_change;

/** The first active leaf; FSM_NONE before the start. A finished machine is in its final state. */
FSM_C_API int32_t fsm_current(fsm_machine machine);
/** The active leaves, in document order. */
FSM_C_API int32_t fsm_active(fsm_machine machine, int32_t* states, int32_t capacity);
/** The same with their parents, so the outermost comes first; none while paused or finished. */
FSM_C_API int32_t fsm_running_states(fsm_machine machine, int32_t* states, int32_t capacity);
/** The leaf that was active before the last change, or FSM_NONE. */
FSM_C_API int32_t fsm_previous(fsm_machine machine);
/** Whether the state, a leaf or a parent, is active. */
FSM_C_API int32_t fsm_is_in(fsm_machine machine, int32_t state);
/** Whether an active state has the tag. */
FSM_C_API int32_t fsm_has_tag(fsm_machine machine, const char* tag);
/** The leaves that pushes have suspended, those of the newest push first. */
FSM_C_API int32_t fsm_suspended(fsm_machine machine, int32_t* states, int32_t capacity);
/** Until the transition's delay runs out; 0 if there is nothing to wait for. */
FSM_C_API int32_t fsm_time_left(fsm_machine machine, int32_t transition, double* seconds);
/** Since the state was entered; 0 if it is not active. FSM_NONE stands for the current one. */
FSM_C_API int32_t fsm_time_in_state(fsm_machine machine, int32_t state, double* seconds);
/** Since the start. */
FSM_C_API int32_t fsm_clock(fsm_machine machine, double* seconds);
/** Whether a transition would take the event now. It calls guards, and changes nothing. */
FSM_C_API int32_t fsm_can_fire(fsm_machine machine, int32_t event, const fsm_event_data* data);
/** The known events of which that is true, apart from those that only the chart raises. */
FSM_C_API int32_t fsm_available_events(fsm_machine machine, int32_t* events, int32_t capacity);
FSM_C_API int32_t fsm_waiting(fsm_machine machine, fsm_waiting_change* waiting, int32_t capacity);
FSM_C_API int32_t fsm_is_started(fsm_machine machine);
FSM_C_API int32_t fsm_is_finished(fsm_machine machine);
FSM_C_API int32_t fsm_is_paused(fsm_machine machine);
/** Whether this is being asked from inside one of the machine's hooks. */
FSM_C_API int32_t fsm_is_stepping(fsm_machine machine);
FSM_C_API int32_t fsm_seed(fsm_machine machine, uint64_t* seed);
/** Begins the random numbers of a new machine with this seed. Before the start, that includes the
 * initial values that are random. */
FSM_C_API int32_t fsm_reseed(fsm_machine machine, uint64_t seed);

/* ---- Crowds: many agents on one chart, stepped in one call ----------------------------------- */

/* Each agent behaves as a machine would, but there are no hooks: the host writes variables into
 * columns and reads what happened from arrays. A call on a crowd that another thread is in, even
 * fsm_crowd_destroy, gives FSM_ERROR_BUSY.
 *
 * `agents` and `count` say whom a call is for: a list in any order, where a count of 0 is nobody,
 * or null and FSM_ALL_AGENTS.
 *
 * Reports, lists and the texts of messages point into the crowd's memory. What a call writes to a
 * variable of the caller's stays valid, however the crowd is stepped, until that variable is
 * written again, or eight others of its type are, or the crowd is destroyed. */

enum { FSM_ALL_AGENTS = -1 };

/** Memory of the host's for one variable, which must outlive the crowd. Spawning an agent writes
 * the initial value. It is refused unless it has the variable's type and room for `capacity`
 * agents. */
typedef struct fsm_checked_column {
  int32_t variable;
  int32_t type; /**< The FSM_TYPE_ of the elements. */
  void* data;
  int32_t length; /**< In elements. */
} fsm_checked_column;

/** The same, with the type and the length taken on trust. */
typedef struct fsm_host_column {
  int32_t variable;
  void* data;
} fsm_host_column;

typedef void (*fsm_task)(void* context, int32_t number);
/** The host's job system: it calls `task(context, number)` with each number below `count`, on any
 * threads, and returns when all of those calls have. */
typedef void (*fsm_parallel_for)(void* user, int32_t count, fsm_task task, void* context);

typedef struct fsm_crowd_options {
  uint32_t size;
  int32_t count;    /**< Agents to spawn at once, with the indices from 0. */
  int32_t capacity; /**< The most that can live at one time; `count` if 0. */
  /** The number of the agent at index 0. Crowds with one seed and adjoining ranges of numbers give
   * together the result of one large crowd. */
  uint32_t first_agent;
  /** For `Math.random()`. If null it is a fresh one, which fsm_crowd_seed gives back. */
  const uint64_t* seed;
  /** One of fsm_instruction_sets; by default the best. The results do not depend on it. */
  const char* instruction_set;
  const fsm_host_column* columns; /**< Prefer fsm_crowd_create_with_columns, which checks them. */
  int32_t column_count;
  int32_t reserved; /**< Must be 0. */
  /** Keeps the time in every state, for fsm_crowd_leaf_times and fsm_crowd_time_in_state, and not
   * only where the chart reads it. The crowd then compiles the chart again, and moves cost more. */
  int32_t keep_times;
  /** The most that a call divides its agents among. The results do not depend on it. */
  int32_t threads;
  fsm_parallel_for parallel_for; /**< Needed for more than one thread. */
  void* user;
} fsm_crowd_options;

/** A leaf that an agent entered. */
typedef struct fsm_agent_change {
  fsm_agent agent;
  int32_t index; /**< The agent's place in the columns. */
  int32_t from;  /**< The first leaf that the transition left; FSM_NONE on starting. */
  int32_t to;
  int32_t event; /**< FSM_NONE for polled and immediate transitions and for direct changes. */
} fsm_agent_change;

/** A `name()` statement that an agent ran, for the host to carry out. */
typedef struct fsm_agent_action {
  fsm_agent agent;
  int32_t index;
  int32_t action;
} fsm_agent_action;

/** An event that an agent sent to the host. */
typedef struct fsm_agent_event {
  fsm_agent agent;
  int32_t index;
  int32_t event;
} fsm_agent_event;

/** A failure, or a line that the chart logged. */
typedef struct fsm_agent_message {
  fsm_agent agent;
  const char* text;
} fsm_agent_message;

/** What a step did, in ascending order of index. The caller sets `size`. To step the crowd
 * while reading one report, pass another or null. A listed agent may have been despawned since. */
typedef struct fsm_report {
  uint32_t size;
  int32_t change_count;
  int32_t action_count;
  int32_t failure_count; /**< See fsm_crowd_failures. */
  int32_t log_count;     /**< See fsm_crowd_logs. */
  int32_t reserved;
  const fsm_agent_change* changes;
  const fsm_agent_action* actions;
} fsm_report;

/** The vector instruction sets that crowds can use here: the best first, separated by spaces. */
FSM_C_API int32_t fsm_instruction_sets(char* text, int32_t capacity);

/** Refuses a chart whose guards or values call the host. */
FSM_C_API int32_t fsm_crowd_create(fsm_chart chart, const fsm_crowd_options* options,
                                   fsm_crowd* crowd);
/** The same, with the host's memory for some variables. The crowd allocates the others. */
FSM_C_API int32_t fsm_crowd_create_with_columns(fsm_chart chart, const fsm_crowd_options* options,
                                                const fsm_checked_column* columns, int32_t count,
                                                fsm_crowd* crowd);
/** Runs no action, and may come from any thread. Frees the columns that the crowd allocated. */
FSM_C_API int32_t fsm_crowd_destroy(fsm_crowd crowd);

/** Spawns `count` agents at the lowest free indices and writes their ids, or spawns none if they do
 * not all fit. An agent starts at its first step, so set its variables first. */
FSM_C_API int32_t fsm_crowd_spawn(fsm_crowd crowd, fsm_agent* spawned, int32_t count);
/** Runs no action. It refuses FSM_ALL_AGENTS. */
FSM_C_API int32_t fsm_crowd_despawn(fsm_crowd crowd, const fsm_agent* agents, int32_t count);
FSM_C_API int32_t fsm_crowd_contains(fsm_crowd crowd, fsm_agent agent);
FSM_C_API int32_t fsm_crowd_index_of(fsm_crowd crowd, fsm_agent agent);
FSM_C_API int32_t fsm_crowd_agent_at(fsm_crowd crowd, int32_t index, fsm_agent* agent);

/** A variable of every agent, by index, to read and write in place until the crowd is destroyed.
 * `type` is the FSM_TYPE_ that the caller expects. Returns the number of elements: the capacity. */
FSM_C_API int32_t fsm_crowd_column(fsm_crowd crowd, int32_t variable, int32_t type, void** data);
FSM_C_API int32_t fsm_crowd_get(fsm_crowd crowd, fsm_agent agent, int32_t variable, double* value);
FSM_C_API int32_t fsm_crowd_set(fsm_crowd crowd, fsm_agent agent, int32_t variable, double value);
/** A shared value has no column. */
FSM_C_API int32_t fsm_crowd_get_shared(fsm_crowd crowd, int32_t variable, double* value);
FSM_C_API int32_t fsm_crowd_set_shared(fsm_crowd crowd, int32_t variable, double value);

/** A number for each agent of a call: in the order of its list or, for all agents, by index. */
typedef struct fsm_field_values {
  const char* name; /**< As in fsm_field. */
  const double* values;
  int32_t count; /**< That of the list, or the crowd's capacity. */
  int32_t reserved;
} fsm_field_values;

/* Stepping: the machine's call of the same name, made for many agents. Each returns the number of
 * changes and fills `report`, which may be null. If agents fail, the call finishes for all, fills
 * the report and returns FSM_ERROR_STEP_FAILED. After any other error the report is empty. */

FSM_C_API int32_t fsm_crowd_update(fsm_crowd crowd, double dt, fsm_report* report);
/** For listed agents, time stands still for the others, and so does fsm_crowd_clock. */
FSM_C_API int32_t fsm_crowd_update_agents(fsm_crowd crowd, double dt, const fsm_agent* agents,
                                          int32_t count, fsm_report* report);
/** Updates the agent with index `i` by `dts[i]`; `count` is the capacity. Those of free indices are
 * ignored. fsm_crowd_clock advances by the longest. */
FSM_C_API int32_t fsm_crowd_update_each(fsm_crowd crowd, const double* dts, int32_t count,
                                        fsm_report* report);
FSM_C_API int32_t fsm_crowd_fire(fsm_crowd crowd, int32_t event, const fsm_agent* agents,
                                 int32_t count, const fsm_event_data* data, fsm_report* report);
/** The same with `value_count` arrays, each of which has a number for each agent. */
FSM_C_API int32_t fsm_crowd_fire_values(fsm_crowd crowd, int32_t event, const fsm_agent* agents,
                                        int32_t count, const fsm_event_data* data,
                                        const fsm_field_values* values, int32_t value_count,
                                        fsm_report* report);
/** Fires `events[i]` at the agent with index `i`, skipping FSM_NONE and free indices. */
FSM_C_API int32_t fsm_crowd_fire_each(fsm_crowd crowd, const int32_t* events, int32_t count,
                                      fsm_report* report);
FSM_C_API int32_t fsm_crowd_change_state(fsm_crowd crowd, int32_t state, const fsm_agent* agents,
                                         int32_t count, int32_t force, fsm_report* report);
FSM_C_API int32_t fsm_crowd_reenter(fsm_crowd crowd, int32_t state, const fsm_agent* agents,
                                    int32_t count, int32_t force, fsm_report* report);
FSM_C_API int32_t fsm_crowd_push(fsm_crowd crowd, int32_t state, const fsm_agent* agents,
                                 int32_t count, int32_t force, fsm_report* report);
FSM_C_API int32_t fsm_crowd_pop(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                                int32_t force, fsm_report* report);
FSM_C_API int32_t fsm_crowd_revert(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                                   int32_t force, fsm_report* report);
FSM_C_API int32_t fsm_crowd_start(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                                  fsm_report* report);
/** The agents begin afresh at their next step. */
FSM_C_API int32_t fsm_crowd_stop(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                                 fsm_report* report);
FSM_C_API int32_t fsm_crowd_send(fsm_crowd crowd, int32_t event, double delay,
                                 const fsm_agent* agents, int32_t count, const char* id,
                                 const fsm_event_data* data, fsm_report* report);
FSM_C_API int32_t fsm_crowd_send_values(fsm_crowd crowd, int32_t event, double delay,
                                        const fsm_agent* agents, int32_t count, const char* id,
                                        const fsm_event_data* data, const fsm_field_values* values,
                                        int32_t value_count, fsm_report* report);

/** Safe from any thread, even against fsm_crowd_destroy, and never busy. It reaches only agents
 * that live now, and not those that are stopped or despawned before their next update. */
FSM_C_API int32_t fsm_crowd_post(fsm_crowd crowd, int32_t event, const fsm_agent* agents,
                                 int32_t count, const fsm_event_data* data);
FSM_C_API int32_t fsm_crowd_post_named(fsm_crowd crowd, const char* event, int32_t is_enum_member,
                                       const fsm_agent* agents, int32_t count,
                                       const fsm_event_data* data);
/** The same with arrays, as for fsm_crowd_fire_values. The event is `name`, unless that is null. */
FSM_C_API int32_t fsm_crowd_post_values(fsm_crowd crowd, int32_t event, const char* name,
                                        int32_t is_enum_member, const fsm_agent* agents,
                                        int32_t count, const fsm_event_data* data,
                                        const fsm_field_values* values, int32_t value_count);
FSM_C_API int32_t fsm_crowd_cancel(fsm_crowd crowd, const char* id, const fsm_agent* agents,
                                   int32_t count);
FSM_C_API int32_t fsm_crowd_clear_waiting(fsm_crowd crowd, const fsm_agent* agents, int32_t count);
FSM_C_API int32_t fsm_crowd_pause(fsm_crowd crowd);
FSM_C_API int32_t fsm_crowd_resume(fsm_crowd crowd);

/* What the last call that stepped reported. */

/** Returns the number of changes. */
FSM_C_API int32_t fsm_crowd_report(fsm_crowd crowd, fsm_report* report);
/** The first failure of each agent that had one. */
FSM_C_API int32_t fsm_crowd_failures(fsm_crowd crowd, fsm_agent_message* failures,
                                     int32_t capacity);
FSM_C_API int32_t fsm_crowd_logs(fsm_crowd crowd, fsm_agent_message* logs, int32_t capacity);

/* What the last step handed to the host. Each pointer is valid until the variable that received it
 * is written again. A number that a row does not have is NaN. */

/** The numbers of each of the report's `actions`, row after row. Returns how many a row has: as
 * many as the chart's longest call has arguments. */
FSM_C_API int32_t fsm_crowd_host_action_args(fsm_crowd crowd, const double** values);
/** In ascending order of index. Returns their count. */
FSM_C_API int32_t fsm_crowd_host_events(fsm_crowd crowd, const fsm_agent_event** events);
/** The numbers of each of those, row after row. Returns how many a row has. */
FSM_C_API int32_t fsm_crowd_host_event_data(fsm_crowd crowd, const double** values);
/** The place in such a row of the number with this name, which is as in fsm_field. */
FSM_C_API int32_t fsm_crowd_host_field(fsm_crowd crowd, const char* name);
/** The name of each place, or "". They live as long as the handle, and no null pointer follows. */
FSM_C_API int32_t fsm_crowd_host_fields(fsm_crowd crowd, const char** names, int32_t capacity);

/** Agents that a crowd stepped one by one, for one reason. */
typedef struct fsm_plain_steps {
  int32_t agents;
  int32_t line;       /**< Of the transition to blame; 0 unless a chart file has one. */
  const char* reason; /**< It is never freed. */
} fsm_plain_steps;

/** What the last call that stepped had to do. `woken` counts the agents that were looked at, once
 * for each phase that did, and `moved` those that entered a leaf. The list is empty if all was
 * done in columns. */
FSM_C_API int32_t fsm_crowd_stats(fsm_crowd crowd, uint64_t* woken, uint64_t* moved,
                                  fsm_plain_steps* plain_steps, int32_t capacity);

/* Queries about one agent, as for a machine. */

FSM_C_API int32_t fsm_crowd_current(fsm_crowd crowd, fsm_agent agent);
FSM_C_API int32_t fsm_crowd_active(fsm_crowd crowd, fsm_agent agent, int32_t* states,
                                   int32_t capacity);
FSM_C_API int32_t fsm_crowd_previous(fsm_crowd crowd, fsm_agent agent);
FSM_C_API int32_t fsm_crowd_is_in(fsm_crowd crowd, fsm_agent agent, int32_t state);
/** Only for a state whose time the chart reads, unless the crowd was made with `keep_times`. */
FSM_C_API int32_t fsm_crowd_time_in_state(fsm_crowd crowd, fsm_agent agent, int32_t state,
                                          double* seconds);
FSM_C_API int32_t fsm_crowd_is_started(fsm_crowd crowd, fsm_agent agent);
FSM_C_API int32_t fsm_crowd_is_finished(fsm_crowd crowd, fsm_agent agent);
FSM_C_API int32_t fsm_crowd_can_fire(fsm_crowd crowd, fsm_agent agent, int32_t event,
                                     const fsm_event_data* data);
FSM_C_API int32_t fsm_crowd_available_events(fsm_crowd crowd, fsm_agent agent, int32_t* events,
                                             int32_t capacity);
FSM_C_API int32_t fsm_crowd_has_tag(fsm_crowd crowd, fsm_agent agent, const char* tag);
FSM_C_API int32_t fsm_crowd_suspended(fsm_crowd crowd, fsm_agent agent, int32_t* states,
                                      int32_t capacity);
FSM_C_API int32_t fsm_crowd_time_left(fsm_crowd crowd, fsm_agent agent, int32_t transition,
                                      double* seconds);
FSM_C_API int32_t fsm_crowd_waiting(fsm_crowd crowd, fsm_agent agent, fsm_waiting_change* waiting,
                                    int32_t capacity);

/* Queries about all. These three point at an array of the crowd's, and return its length.
 * Agents are in ascending order of index. */

FSM_C_API int32_t fsm_crowd_agents(fsm_crowd crowd, const fsm_agent** agents);
/** The agents in which the state, a leaf or a parent, is active. */
FSM_C_API int32_t fsm_crowd_agents_in(fsm_crowd crowd, int32_t state, const fsm_agent** agents);
/** The agents in which an active state has the tag. */
FSM_C_API int32_t fsm_crowd_agents_tagged(fsm_crowd crowd, const char* tag,
                                          const fsm_agent** agents);
/** fsm_crowd_count_in for every state, indexed by state id. */
FSM_C_API int32_t fsm_crowd_counts(fsm_crowd crowd, const int32_t** counts);

/** Writes fsm_crowd_current for every index, and FSM_NONE where no agent has started. `count` is
 * the capacity. */
FSM_C_API int32_t fsm_crowd_leaves(fsm_crowd crowd, int32_t* states, int32_t count);
/** Likewise the seconds in each of those, for a crowd that was made with `keep_times`. */
FSM_C_API int32_t fsm_crowd_leaf_times(fsm_crowd crowd, double* seconds, int32_t count);
FSM_C_API int32_t fsm_crowd_count_in(fsm_crowd crowd, int32_t state);
/** The number of living agents. */
FSM_C_API int32_t fsm_crowd_size(fsm_crowd crowd);
FSM_C_API int32_t fsm_crowd_capacity(fsm_crowd crowd);
FSM_C_API int32_t fsm_crowd_first_agent(fsm_crowd crowd, uint32_t* number);
FSM_C_API int32_t fsm_crowd_seed(fsm_crowd crowd, uint64_t* seed);
/** fsm_reseed, for every agent and for those to come. */
FSM_C_API int32_t fsm_crowd_reseed(fsm_crowd crowd, uint64_t seed);
/** The seconds of all updates, except those for listed agents. */
FSM_C_API int32_t fsm_crowd_clock(fsm_crowd crowd, double* seconds);
FSM_C_API int32_t fsm_crowd_is_paused(fsm_crowd crowd);
/** The one in use. It lives as long as the handle; null on failure. */
FSM_C_API const char* fsm_crowd_instruction_set(fsm_crowd crowd);

/* ---- Snapshots, of a machine or a crowd ------------------------------------------------------ */

/* A snapshot has all that decides the future, in bytes that are the same on every platform. None
 * can be made or restored from inside a hook, nor made while a kept event has a host object. */

/** A state, variable, event or symbol that the chart now calls something else. */
typedef struct fsm_rename {
  const char* from;
  const char* to;
} fsm_rename;

/** For restoring into a chart that was edited since. All else is matched by name. */
typedef struct fsm_restore_options {
  uint32_t size;
  /** Rather than give FSM_ERROR_MISMATCH, put a state that is gone in its nearest surviving parent,
   * and drop whatever else has no place. */
  int32_t fall_back;
  const fsm_rename* renames;
  int32_t rename_count;
  int32_t reserved; /**< Must be 0. */
  /** Hears each line of the report, once restoring is over. A negative result asks for no more. */
  fsm_log_hook on_report;
  void* user;
} fsm_restore_options;

/** Sets `size` to the snapshot's, and says whether it fitted `buffer`, which may be null if
 * `capacity` is 0. */
FSM_C_API int32_t fsm_save(fsm_handle handle, void* buffer, uint64_t capacity, uint64_t* size);
/** From a `save` hook: appends to the state's own part of the snapshot. */
FSM_C_API int32_t fsm_save_bytes(fsm_machine machine, const void* bytes, uint64_t size);
/** A machine takes the snapshot of a machine or of one agent; a crowd takes that of a crowd, and
 * keeps its columns where they are. Runs no hook but `restore`. Returns the number of lines in the
 * report, which says what was not carried over as it was. */
FSM_C_API int32_t fsm_restore(fsm_handle handle, const void* snapshot, uint64_t size,
                              const fsm_restore_options* options);
/** Equal for two whose snapshots would be, host objects aside. */
FSM_C_API int32_t fsm_hash(fsm_handle handle, uint64_t* hash);

/** One agent, for another agent or a machine to restore. */
FSM_C_API int32_t fsm_crowd_save_agent(fsm_crowd crowd, fsm_agent agent, void* buffer,
                                       uint64_t capacity, uint64_t* size);
/** Takes the snapshot of an agent or a machine. The agent keeps its id, and the crowd its clock. */
FSM_C_API int32_t fsm_crowd_restore_agent(fsm_crowd crowd, fsm_agent agent, const void* snapshot,
                                          uint64_t size, const fsm_restore_options* options);

/* ---- Looking at a chart, a machine or a crowd ------------------------------------------------ */

/** Formats of diagram. For a picture, give DOT to Graphviz: the library starts no program. */
enum { FSM_DIAGRAM_MERMAID = 0, FSM_DIAGRAM_DOT = 1 };

/** What is legal but probably a mistake: a line for each, which in a file begins `file:line: `. */
FSM_C_API int32_t fsm_chart_check(fsm_chart chart, char* buffer, int32_t capacity);
/** A chart file that loads back to the same names and behaviour, though ids may differ. */
FSM_C_API int32_t fsm_chart_to_scxml(fsm_chart chart, char* buffer, int32_t capacity);
/** A machine's diagram marks its active states, and a crowd's counts the agents in each. */
FSM_C_API int32_t fsm_draw(fsm_handle handle, int32_t format, char* buffer, int32_t capacity);
/** Only the state `inside`, unless that is null, and only `depth` levels in it, unless that is 0.
 */
FSM_C_API int32_t fsm_draw_part(fsm_handle handle, int32_t format, const char* inside,
                                int32_t depth, char* buffer, int32_t capacity);
/** A line for each transition of the active states, which says why it is not being taken.
 * It changes nothing and calls no callback. */
FSM_C_API int32_t fsm_explain(fsm_machine machine, char* buffer, int32_t capacity);
FSM_C_API int32_t fsm_crowd_explain(fsm_crowd crowd, fsm_agent agent, char* buffer,
                                    int32_t capacity);

/** Begins a new trace, which keeps the last `records` events, transitions and changes of variables;
 * 0 stands for 100,000. Tracing never changes behaviour. */
FSM_C_API int32_t fsm_start_trace(fsm_machine machine, int32_t records);
/** The same, and the trace also goes to a file (a path in UTF-8) at the end of each call that
 * steps. A file that is not a trace is refused. */
FSM_C_API int32_t fsm_stream_trace(fsm_machine machine, const char* path, int32_t records);
/** Discards the trace, if there is one. A streamed file is closed, and stays. */
FSM_C_API int32_t fsm_stop_trace(fsm_machine machine);
/** The trace so far, with its chart, as the contents of a file. Tracing goes on. */
FSM_C_API int32_t fsm_trace_text(fsm_machine machine, char* buffer, int32_t capacity);
/** Each of the agents gets a trace of its own, which outlasts the agent. */
FSM_C_API int32_t fsm_crowd_start_trace(fsm_crowd crowd, const fsm_agent* agents, int32_t count,
                                        int32_t records);
FSM_C_API int32_t fsm_crowd_stream_trace(fsm_crowd crowd, fsm_agent agent, const char* path,
                                         int32_t records);
FSM_C_API int32_t fsm_crowd_stop_trace(fsm_crowd crowd, const fsm_agent* agents, int32_t count);
FSM_C_API int32_t fsm_crowd_trace_text(fsm_crowd crowd, fsm_agent agent, char* buffer,
                                       int32_t capacity);
/** The diagram of a trace's chart, as DOT. */
FSM_C_API int32_t fsm_trace_dot(const char* trace, char* buffer, int32_t capacity);
/** One HTML page that replays the trace. It draws its own diagram, and ignores `svg`. */
FSM_C_API int32_t fsm_trace_page(const char* trace, const char* svg, char* buffer,
                                 int32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
