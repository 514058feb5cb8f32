/* Numbers hashable objects as a dict would. A dict waits for three cache misses a look-up, one
 * after the other. Here those of a batch overlap. */
#include "glue.h"

enum {
    BATCH = 64,
    FIRST_BITS = 10,
    BATCHES_BETWEEN_SIGNALS = 1 << 10
};

typedef struct {
    uint32_t hash;
    int32_t number;
    PyObject *name; /* NULL if the slot is free */
} slot;

typedef struct {
    slot *slots;
    int bits;
    PyObject *distinct;
} table;

static slot *home_of(const table *self, uint32_t hash)
{
    return self->slots + (hash >> (32 - self->bits));
}

static slot *after(const table *self, const slot *at)
{
    return self->slots + ((size_t)(at + 1 - self->slots) & (((size_t)1 << self->bits) - 1));
}

/* Keeps the table at most half full through another batch. */
static int make_room(table *self)
{
    size_t size = self->slots ? (size_t)1 << self->bits : 0;
    if (2 * ((size_t)PyList_GET_SIZE(self->distinct) + BATCH) <= size) {
        return 0;
    }
    slot *old = self->slots;
    self->bits = old ? self->bits + 1 : FIRST_BITS;
    self->slots = self->bits <= 32 ? PyMem_Calloc((size_t)1 << self->bits, sizeof *old) : NULL;
    for (size_t i = 0; self->slots && i < size; i++) {
        slot *at = home_of(self, old[i].hash);
        while (old[i].name && at->name) {
            at = after(self, at);
        }
        *at = old[i].name ? old[i] : *at;
    }
    PyMem_Free(old);
    if (!self->slots) {
        PyErr_NoMemory();
        return -1;
    }
    return 0;
}

/* Gives -1 with an exception set. */
static int32_t number_of(table *self, PyObject *name, uint32_t hash)
{
    slot *at = home_of(self, hash);
    for (; at->name; at = after(self, at)) {
        int equal = at->hash == hash ? PyObject_RichCompareBool(at->name, name, Py_EQ) : 0;
        if (equal != 0) {
            return equal > 0 ? at->number : -1;
        }
    }
    *at = (slot){hash, (int32_t)PyList_GET_SIZE(self->distinct), name};
    return PyList_Append(self->distinct, name) == 0 ? at->number : -1;
}

static int number_batch(table *self, PyObject *const *names, int count, int32_t *numbers)
{
    uint32_t hashes[BATCH];
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(names[i]);
    }
    for (int i = 0; i < count; i++) {
        Py_hash_t hash = PyObject_Hash(names[i]);
        if (hash == -1) {
            return -1;
        }
        /* An integer is its own hash, so its bits must be mixed. */
        hashes[i] = (uint32_t)((uint64_t)hash * UINT64_C(0x9E3779B97F4A7C15) >> 32);
        __builtin_prefetch(home_of(self, hashes[i]));
    }
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(home_of(self, hashes[i])->name);
    }
    for (int i = 0; i < count; i++) {
        numbers[i] = number_of(self, names[i], hashes[i]);
        if (numbers[i] < 0) {
            return -1;
        }
    }
    return 0;
}

PyObject *number_names(PyObject *names, int32_t *numbers, int64_t count)
{
    if (!PyList_Check(names) || PyList_GET_SIZE(names) != count) {
        return PyErr_Format(PyExc_SystemError, "number_names needs a list and an array as long");
    }
    table self = {.distinct = PyList_New(0)};
    for (int64_t first = 0; self.distinct && first < count; first += BATCH) {
        if ((first / BATCH % BATCHES_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() != 0) ||
            make_room(&self) != 0 ||
            number_batch(&self, PySequence_Fast_ITEMS(names) + first,
                         (int)Py_MIN(BATCH, count - first), numbers + first) != 0) {
            Py_CLEAR(self.distinct);
        }
    }
    PyMem_Free(self.slots);
    return self.distinct;
}
