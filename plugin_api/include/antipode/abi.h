/* The binary interface between the Antipode host and its plugins.
 *
 * A plugin is a shared library that exports one symbol, `antipode_plugin_entry`.
 *
 * Rules that hold unless a declaration says otherwise:
 *  - Growth. A struct that starts with `size` grows by appending; its writer sets `size` to
 *    sizeof, and its reader takes each field past it as zero. The other structs never change.
 *  - Lifetime. The caller owns each pointer that it passes, for the length of the call. All that
 *    `antipode_setup` reaches lives until `destroy`, and all that `antipode_plugin` reaches lives
 *    as long as the process.
 *  - Threads. The host makes one call at a time on an instance. A plugin that wants more threads
 *    uses `parallel_for`, and its results must not depend on their number.
 *  - Arrays are dense and row-major. Text is NUL-terminated unless it comes with a length.
 *  - Linux on 64-bit, little-endian processors, with the platform's C calling convention.
 *  - Users and items are numbered from 0. A node is a user's number, or `users` plus an item's.
 */
#ifndef ANTIPODE_ABI_H
#define ANTIPODE_ABI_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ANTIPODE_ABI_VERSION 1

/* NULL on success. Otherwise a message that the callee owns, valid until the same thread next
 * calls that callee. */
typedef const char* antipode_error;

/* ---- What the host lends ------------------------------------------------------------------- */

typedef antipode_error (*antipode_task)(void* closure, uint64_t index);
typedef antipode_error (*antipode_cache_fill)(void* closure, void* bytes);

/* Any thread may call these, except `cached`. */
typedef struct antipode_host {
  uint32_t size;
  uint32_t threads; /* a hint for sharing out work; it may change during a run */
  /* Runs that are under way on one machine for one command have different numbers, the lowest
   * free ones from 0. It is for choosing a device, and must not change results. */
  uint64_t worker;
  uint64_t seed;
  /* Bytes that a sampler may hold, beside what `cached` maps. It must not change results. */
  uint64_t memory_budget;
  void* context;
  /* Runs `task` for each index below `count`, in any order, and returns when all have ended. After
   * a task's error, which it returns, others may be left out. Calls may nest. */
  antipode_error (*parallel_for)(void* context, uint64_t count, antipode_task task, void* closure);
  /* Names a random stream. A run's model, loss, sampler and host never get the same one. */
  uint64_t (*stream_key)(uint64_t seed, const char* purpose);
  /* Writes 4 * `blocks` words, from block `first` on, of the endless sequence that the stream has
   * at `position`. A pure function of its arguments. */
  void (*random_words)(uint64_t key, uint64_t position, uint64_t first, uint64_t blocks,
                       uint32_t* words);
  void (*log)(void* context, const char* line);
  /* Reports on long work. An error means that the run is cancelled: stop, and return it. */
  antipode_error (*progress)(void* context, const char* activity, uint64_t done, uint64_t total);
  /* Sets `*bytes` to `length` read-only, page-aligned bytes that live until `destroy`. They are
   * shared by all runs with this plugin binary, graph, instruction set and `key`; `fill` writes
   * them, over zeros, if nobody has. Sets NULL, without calling `fill`, if the cache has no room.
   */
  antipode_error (*cached)(void* context, const char* key, uint64_t length,
                           antipode_cache_fill fill, void* closure, const void** bytes);

  /* Absent in release 0.1.0. The path under which the user keeps the file that a FILE value is a
   * private copy of. That file may have changed or gone, so read the copy. */
  const char* (*original_path)(void* context, const char* file);
} antipode_host;

/* The training pairs, listed from both sides. Each list ascends, and none is empty. */
typedef struct antipode_graph {
  uint32_t size;
  uint32_t users;
  uint32_t items;
  const uint64_t* user_offsets; /* [users + 1], into user_items */
  const uint32_t* user_items;
  const uint64_t* item_offsets; /* [items + 1], into item_users */
  const uint32_t* item_users;
} antipode_graph;

/* The examples of one training step. Each user in it has an item that it has no pair with. */
typedef struct antipode_batch {
  uint32_t size;
  uint32_t count;
  uint32_t negatives; /* asked for each example */
  uint32_t epoch;     /* from 0 */
  /* How many examples the run had before this batch. Key example n's stream by position + n. */
  uint64_t position;
  const uint32_t* users;     /* [count] */
  const uint32_t* positives; /* [count] items */
} antipode_batch;

/* A sampler that another one draws candidates from. The host checks and checkpoints it. */
typedef struct antipode_proposal {
  uint32_t size;
  void* context;
  /* Fills items[batch->count][batch->negatives]. A second call with the same batch may give the
   * same items, so ask for all that you need in one. */
  antipode_error (*draw)(void* context, const antipode_batch* batch, uint32_t* items);

  /* Absent in release 0.1.0. As in ANTIPODE_PROBABILITIES, or NULL if the sampler lacks that. */
  antipode_error (*log_probabilities)(void* context, const uint32_t* users, uint64_t count,
                                      const uint32_t* items, uint32_t width, float* logs);
} antipode_proposal;

typedef struct antipode_writer {
  void* context;
  antipode_error (*write)(void* context, const void* bytes, uint64_t length);
} antipode_writer;

typedef struct antipode_reader {
  void* context;
  /* Sets `*length` to the number of bytes read, which is below `capacity` only at the end. */
  antipode_error (*read)(void* context, void* bytes, uint64_t capacity, uint64_t* length);
} antipode_reader;

/* ---- Parameters ---------------------------------------------------------------------------- */

enum {
  ANTIPODE_BOOLEAN = 1, /* in `integer`, 0 or 1 */
  ANTIPODE_INTEGER = 2,
  ANTIPODE_REAL = 3,
  ANTIPODE_TEXT = 4,
  ANTIPODE_FILE = 5, /* in `text`, a copy's absolute path; its content joins the run's identity */
  ANTIPODE_SAMPLER = 6, /* in `proposal`; a default names its plugin in `text` */
  ANTIPODE_LOSS = 7 /* a plugin's name in `text`; a model may have one, and gets it in its setup */
};

enum {
  ANTIPODE_REQUIRED = 1,      /* there is no default */
  ANTIPODE_LIST = 2,          /* of any type but SAMPLER and LOSS, in `elements`; never an axis */
  ANTIPODE_ABOVE_MINIMUM = 4, /* the minimum itself is refused */
  ANTIPODE_LOGARITHMIC = 8,   /* its usual range is searched on a logarithmic scale */
  /* It came after the plugin's `numerics`, and its default computes what they promised. With that
   * value it stays out of a run's identity, so earlier runs still count. */
  ANTIPODE_ADDED = 16
};

typedef struct antipode_value {
  int64_t integer;
  double real;
  const char* text;
  const antipode_proposal* proposal;
  const struct antipode_value* elements;
  uint64_t element_count;
} antipode_value;

typedef struct antipode_parameter {
  uint32_t size;
  uint32_t type;
  uint32_t flags;
  const char* name;
  const char* help; /* one line */
  antipode_value default_value;
  double minimum; /* of a number; may be infinite */
  double maximum;
  const char* const* choices; /* of a text, ending in NULL; or NULL for any text */

  /* Absent in release 0.1.0. Of a number that is worth tuning; otherwise both are 0. */
  double usual_minimum;
  double usual_maximum;
  /* Of a sampler's number or boolean: NULL, or one more of its `needs` unless the value is zero.
   * It may also be ANTIPODE_PROBABILITIES, which is then needed of its proposals. */
  const char* need;
} antipode_parameter;

/* ---- Abilities: optional tables of functions, found by name -------------------------------- */

typedef struct antipode_ability {
  const char* name;
  const void* table; /* NULL for an ability that has no functions */
} antipode_ability;

typedef struct antipode_setup {
  uint32_t size;
  const antipode_host* host;
  const antipode_value* values; /* checked, one for each declared parameter, in their order */
  /* For cache keys: a text for each value, of one length, which changes when the value does. For a
   * file it follows the content. */
  const char* const* fingerprints;
  const antipode_graph* graph; /* NULL for a data set */
  /* For a sampler with `needs`, its run's model, on which it may call those abilities from
   * within `draw` and `backward`. Otherwise NULL. */
  void* model;
  const antipode_ability* model_abilities; /* ends with a NULL name */

  /* Absent in release 0.1.0. Each is NULL unless the plugin is a sampler that asks for it. */
  const uint64_t* dislike_offsets; /* [users + 1], into dislike_items */
  const uint32_t* dislike_items;   /* each user's ascend, and none is a training pair */
  const double* times;             /* one for each of the graph's user_items */
  /* For a model with a LOSS parameter. Otherwise NULL. */
  void* loss;
  const antipode_ability* loss_abilities; /* ends with a NULL name */
} antipode_setup;

/* A sampler asks for them by listing these among its abilities. They have no table. A dislike is a
 * row of the training data with the label 0, or a rating below `min_rating`. */
#define ANTIPODE_WITH_DISLIKES "antipode.with_dislikes"
#define ANTIPODE_WITH_TIMES "antipode.with_times"

/* Any sampler or model whose results depend on earlier calls. */
#define ANTIPODE_STATE "antipode.state"
enum {
  ANTIPODE_STATE_ALL = 0,    /* what training needs to go on, bit for bit */
  ANTIPODE_STATE_WEIGHTS = 1 /* what ranking needs */
};
typedef struct antipode_state {
  uint32_t size;
  /* Between steps. `load` comes before an instance's first step, and reads all that `save` wrote.
   */
  antipode_error (*save)(void* instance, uint32_t scope, const antipode_writer* writer);
  antipode_error (*load)(void* instance, uint32_t scope, const antipode_reader* reader);
} antipode_state;

/* ---- Data sets ----------------------------------------------------------------------------- */

typedef struct antipode_record {
  const char* user; /* ids are bytes, with no terminator */
  const char* item;
  uint32_t user_length;
  uint32_t item_length;
  double rating; /* NaN for none */
  double time;   /* NaN for none; only its order matters */
} antipode_record;

typedef struct antipode_record_sink {
  void* context;
  antipode_error (*add)(void* context, const antipode_record* records, uint64_t count);
} antipode_record_sink;

/* A data set has one of these two. Both use `antipode_records`. `read` is called once for each
 * file, and calls the reader and the sink from one thread at a time. */
#define ANTIPODE_PARSE "antipode.parse"
#define ANTIPODE_GENERATE "antipode.generate"
typedef struct antipode_records {
  uint32_t size;
  /* `bytes` is one file, unpacked, and `name` is what errors call it. Both are NULL to generate. */
  antipode_error (*read)(void* instance, const char* name, const antipode_reader* bytes,
                         const antipode_record_sink* sink);
} antipode_records;

/* What the host goes by. Where it is unclear which column that is, the plugin refuses the file. */
enum {
  ANTIPODE_USES_RATINGS = 1, /* each record needs one */
  ANTIPODE_USES_LABELS = 2,  /* ratings of 0 and 1, if the file has such */
  ANTIPODE_USES_TIMES = 4    /* if the file has any */
};

typedef struct antipode_condition {
  const char* column;
  const char* value;
} antipode_condition;

typedef struct antipode_selection {
  uint32_t size;
  uint32_t uses;
  /* A row is kept if, in each column that is named here, it has one of the values given for it. */
  const antipode_condition* where;
  uint32_t where_count;
  uint32_t drop_anonymous; /* whether a row with no user is left out, or else an error */
  /* The plugin adds the rows that it left out for each reason. */
  uint64_t unmatched;
  uint64_t anonymous;
} antipode_selection;

/* Optional beside PARSE, for rows that have columns. The host then calls this `read` instead. */
#define ANTIPODE_SELECT "antipode.select"
typedef struct antipode_select {
  uint32_t size;
  antipode_error (*read)(void* instance, const char* name, const antipode_reader* bytes,
                         const antipode_record_sink* sink, antipode_selection* selection);
} antipode_select;

/* ---- Samplers ------------------------------------------------------------------------------ */

/* The forms of negatives. For all but the first, a sampler lists in `needs` the model's ability
 * of the same name. */
enum {
  ANTIPODE_FORM_ITEMS = 0,
  ANTIPODE_FORM_WEIGHTED = 1,
  ANTIPODE_FORM_SHARED = 2,
  ANTIPODE_FORM_VECTORS = 3
};

typedef struct antipode_layout {
  uint32_t form;
  uint32_t width; /* negatives that each example meets */
} antipode_layout;

/* Some items, each once and in any order, and an offset for each. */
typedef struct antipode_item_offsets {
  const uint32_t* items;
  const float* offsets;
  uint64_t count;
} antipode_item_offsets;

#define ANTIPODE_GREATEST_OFFSET 30

/* The host's buffers. Those that the form does not use are NULL. */
typedef struct antipode_negatives {
  uint32_t size;
  antipode_layout layout;
  /* ITEMS, WEIGHTED: [count][width], none a training item of the example's user.
   * SHARED: [width], met by every example; the model leaves out the user's training items. */
  uint32_t* items;
  float* weights;      /* WEIGHTED: [count][width], not negative; each row sums to 1 */
  float* vectors;      /* VECTORS: [count][width][dim], scored like final embeddings */
  float* base_vectors; /* VECTORS: the same shape, penalised like layer 0 */

  /* Absent in release 0.1.0, and NULL unless the sampler needs OFFSETS. An offset o multiplies a
   * negative's weight by exp(o), which under a softmax adds o to its logit. Both start as zeros. */
  float* offsets; /* SHARED: [width]; otherwise [count][width] */
  /* SHARED: [count], for one example each, on top of `offsets`. The sampler points them at memory
   * of its own, which lasts until its next `draw`. Items that are not in `items` have no effect. */
  antipode_item_offsets* example_offsets;
  /* NULL unless it needs EXAMPLE_WEIGHTS. [count], not negative, and 1 at first. Each multiplies an
   * example's loss over scores, and 0 also skips its penalty. */
  float* example_weights;
} antipode_negatives;

/* Every sampler. One with no `needs` is static: it can serve as a proposal. */
#define ANTIPODE_DRAW "antipode.draw"
typedef struct antipode_draw {
  uint32_t size;
  antipode_error (*draw)(void* instance, const antipode_batch* batch,
                         const antipode_negatives* negatives);
  /* Called before each `draw`. NULL, as for a static sampler, means ITEMS of the width asked. */
  antipode_error (*layout)(void* instance, const antipode_batch* batch, antipode_layout* layout);
  /* VECTORS only, else NULL. `gradient` holds the loss's gradient for each float that `draw`
   * wrote. The sampler passes it on to its inputs with the model's `add_gradient`. */
  antipode_error (*backward)(void* instance, const antipode_batch* batch,
                             const antipode_negatives* gradient);

  /* Absent in release 0.1.0. NULL, or a term that joins the step's loss. The sampler passes its
   * gradient on with the model's `add_gradient`, and may then train weights of its own. */
  antipode_error (*own_loss)(void* instance, const antipode_batch* batch, double* loss);
} antipode_draw;

/* A static sampler that knows its own distribution. */
#define ANTIPODE_PROBABILITIES "antipode.probabilities"
typedef struct antipode_probabilities {
  uint32_t size;
  /* For users[count] and items[count][width], each a candidate of its user, fills
   * logs[count][width] with the natural logarithm of the chance that one draw gives the item. */
  antipode_error (*log_probabilities)(void* instance, const uint32_t* users, uint64_t count,
                                      const uint32_t* items, uint32_t width, float* logs);
} antipode_probabilities;

/* ---- Losses -------------------------------------------------------------------------------- */
/* A loss has a term over scores, one over embeddings, or both, and keeps no state. Without the
 * first, its run takes no sampler. */

/* No table. The loss gets cosines for scores, and vectors of length 1. */
#define ANTIPODE_COSINES "antipode.cosines"

/* Some of a batch's examples. */
typedef struct antipode_scores {
  uint32_t size;
  uint32_t count;
  uint32_t width;
  uint32_t asked;   /* the run's `negatives`, for which a sampler's `width` weighted ones stand */
  float share;      /* of each of these examples in the batch's loss */
  float* positives; /* [count] */
  float* negatives; /* [count][width] */
  /* [count][width]. A row sums to 1 before offsets, unless it is all zeros. A weight of 0 means
   * that there is no such negative. */
  const float* weights;
} antipode_scores;

#define ANTIPODE_SCORE_LOSS "antipode.score_loss"
typedef struct antipode_score_loss {
  uint32_t size;
  /* Sets `*loss` to `share` times the sum of the examples' losses, and replaces each score by the
   * slope of that in it. Several threads call this at once. */
  antipode_error (*loss)(void* instance, const antipode_scores* scores, double* loss);
} antipode_score_loss;

#define ANTIPODE_EMBEDDING_LOSS "antipode.embedding_loss"
typedef struct antipode_embedding_loss {
  uint32_t size;
  /* Takes a whole batch's final embeddings, both [count][dim], and replaces them by the gradient.
   */
  antipode_error (*loss)(void* instance, uint32_t count, uint32_t dim, float* users,
                         float* positives, double* loss);
} antipode_embedding_loss;

/* ---- Models -------------------------------------------------------------------------------- */
/* Nothing reads a model's memory in place, so it may live on a device. The host ranks with the
 * first that a model has of TOP_K, SCORE_ALL and EMBEDDINGS. */

/* A model without this is fitted by `create`, and takes no sampler. A step is `begin_step`,
 * the sampler's `draw`, `loss`, the sampler's `backward` and `own_loss`, and `update`. */
#define ANTIPODE_TRAIN "antipode.train"
typedef struct antipode_train {
  uint32_t size;
  /* Computes the loss and keeps its gradient. For VECTORS it also leaves the gradient of the
   * negatives' floats in their place. A run with no sampler has ITEMS of width 0. */
  antipode_error (*loss)(void* instance, const antipode_batch* batch,
                         const antipode_negatives* negatives, double* loss);
  antipode_error (*update)(void* instance);

  /* Absent in release 0.1.0, and may be NULL. From here until `update` the model is in training,
   * and its embeddings may have noise. */
  antipode_error (*begin_step)(void* instance, const antipode_batch* batch);
} antipode_train;

/* `loss` heeds these buffers of antipode_negatives. They have no table. */
#define ANTIPODE_OFFSETS "antipode.offsets"
#define ANTIPODE_EXAMPLE_WEIGHTS "antipode.example_weights"

/* `loss` takes these forms. The first two have no table, and the last needs EMBEDDINGS. */
#define ANTIPODE_WEIGHTED_NEGATIVES "antipode.weighted_negatives"
#define ANTIPODE_SHARED_NEGATIVES "antipode.shared_negatives"
#define ANTIPODE_VECTOR_NEGATIVES "antipode.vector_negatives"
typedef struct antipode_vector_negatives {
  uint32_t size;
  /* Adds rows[count][dim] to the gradient of the nodes' embeddings. A node may repeat. */
  antipode_error (*add_gradient)(void* instance, int32_t layer, const uint32_t* nodes,
                                 uint64_t count, const float* rows);
} antipode_vector_negatives;

/* As a `layer`: the embedding that scores are made of. */
#define ANTIPODE_FINAL (-1)

/* The final embedding is the mean of layers 0 to `layers`. A model that pools otherwise shows only
 * the layers that it pools, each scaled so that this holds. */
typedef struct antipode_shape {
  uint32_t dim;
  uint32_t layers;
} antipode_shape;

/* A score is the dot product of two final embeddings. */
#define ANTIPODE_EMBEDDINGS "antipode.embeddings"
typedef struct antipode_embeddings {
  uint32_t size;
  antipode_error (*shape)(void* instance, antipode_shape* shape);
  /* Fills rows[count][dim]. */
  antipode_error (*gather)(void* instance, int32_t layer, const uint32_t* nodes, uint64_t count,
                           float* rows);

  /* Absent in release 0.1.0. NULL means no. Whether that mean is then scaled to length 1. */
  uint32_t (*normalises)(void* instance);
} antipode_embeddings;

#define ANTIPODE_SCORE "antipode.score"
typedef struct antipode_score {
  uint32_t size;
  /* Fills scores[count][width] for users[count] and items[count][width]. With EMBEDDINGS, a
   * `layer` other than FINAL gives the user's final embedding times that layer of the item. */
  antipode_error (*score)(void* instance, int32_t layer, const uint32_t* users, uint64_t count,
                          const uint32_t* items, uint32_t width, float* scores);
} antipode_score;

#define ANTIPODE_SCORE_ALL "antipode.score_all"
typedef struct antipode_score_all {
  uint32_t size;
  /* Fills scores[count][items]. */
  antipode_error (*score_all)(void* instance, const uint32_t* users, uint64_t count, float* scores);
} antipode_score_all;

#define ANTIPODE_NO_ITEM UINT32_MAX

#define ANTIPODE_TOP_K "antipode.top_k"
typedef struct antipode_top_k {
  uint32_t size;
  /* Fills items and scores, both [count][k], with each user's best items outside its training
   * pairs: best first, ties by item number, and NO_ITEM once there are no more. */
  antipode_error (*top_k)(void* instance, const uint32_t* users, uint64_t count, uint32_t k,
                          uint32_t* items, float* scores);
  /* NULL means yes. An instance that returns 0 is ranked with its next ability. */
  uint32_t (*offered)(void* instance);
} antipode_top_k;

/* ---- The plugin ---------------------------------------------------------------------------- */

enum {
  ANTIPODE_KIND_DATASET = 1,
  ANTIPODE_KIND_SAMPLER = 2,
  ANTIPODE_KIND_MODEL = 3,
  ANTIPODE_KIND_LOSS = 4
};

typedef struct antipode_plugin {
  uint32_t size;
  uint32_t abi_version; /* ANTIPODE_ABI_VERSION; it keeps this place in every version */
  uint32_t kind;
  const char* name;
  const char* help;                            /* one line */
  const antipode_parameter* const* parameters; /* ends with NULL */
  const antipode_ability* abilities;           /* ends with a NULL name */
  const char* const* needs;                    /* abilities of the model; ends with NULL */
  /* After an error, `destroy` is not called. */
  antipode_error (*create)(const antipode_setup* setup, void** instance);
  void (*destroy)(void* instance);

  /* Absent in release 0.1.0. NULL, or a promise that all builds with this text compute the same
   * numbers from the same settings. It then stands for the binary in each run's identity. */
  const char* numerics;
  /* Of a loss or a sampler: NULL, or a list that ends with NULL, of the defaults that suit it. Each
   * is `train.negatives=VALUE` or `model.KEY=VALUE`, and holds where the file leaves that key out.
   * The second is for models with a LOSS parameter and that key. A sampler's beat a loss's. */
  const char* const* defaults;
  /* Of a loss: with fewer negatives for each example it is degenerate, and is refused. */
  uint32_t least_negatives;
  /* Of a model: the memory that it takes for each of n x n entries, where n is the number of users
   * or of items, whichever is less. Planning refuses what will not fit. */
  double gram_entry_bytes;
} antipode_plugin;

/* Whether a struct that starts with `size` has this field. */
#define ANTIPODE_HAS(pointer, type, field) \
  ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

__attribute__((visibility("default"))) const antipode_plugin* antipode_plugin_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
