// -fprofile-generate: at exit, adds this module's counts to its profiles.
//
// Package instrument describes the records and the file. A file is locked while
// it is read and rewritten, so any number of processes add up, and a forked
// child starts from zero so that nothing is counted twice.

typedef unsigned long long word;
typedef __SIZE_TYPE__ size_t;

int open(const char *path, int flags, ...);
int close(int fd);
int flock(int fd, int operation);
int ftruncate(int fd, long size);
int mkdir(const char *path, unsigned mode);
long lseek(int fd, long offset, int whence);
long pread(int fd, void *data, size_t size, long offset);
long pwrite(int fd, const void *data, size_t size, long offset);
int dprintf(int fd, const char *format, ...);
void *calloc(size_t count, size_t size);
void free(void *memory);
int *__errno_location(void);
int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void));

#pragma GCC visibility push(hidden)

enum { READ_WRITE_CREATE = 02000102, LOCK_EXCLUSIVE = 2, FROM_END = 2, INTERRUPTED = 4, VERSION = 1 };
#define MAGIC 0x666f72706363756c // "luccprof"

struct vote { word leader, lead, calls; };
struct counts { word name, shape, counters, votes, data[]; };
struct file { word magic, version, checksum, total, data[]; };
struct unit { void *runtime; char path[]; };
struct record { struct unit *unit; void *function; struct counts counts; };

extern char __start___lucc_profile[] __attribute__((weak)), __stop___lucc_profile[] __attribute__((weak));

static size_t size_of(const struct counts *c) {
    return sizeof *c + c->counters * sizeof(word) + c->votes * sizeof(struct vote);
}

static struct vote *votes_of(struct counts *c) { return (struct vote *)(c->data + c->counters); }

#define EACH_RECORD(r) \
    for (struct record *r = (struct record *)__start___lucc_profile; (char *)r < __stop___lucc_profile; \
         r = (struct record *)((char *)&r->counts + size_of(&r->counts)))

// Boyer and Moore's majority vote, for a target with some weight.
static void cast(struct vote *vote, word target, word weight) {
    if (vote->leader == target) {
        vote->lead += weight;
    } else if (vote->lead >= weight) {
        vote->lead -= weight;
    } else {
        vote->leader = target;
        vote->lead = weight - vote->lead;
    }
}

void __lucc_profile_call(struct vote *vote, void *target) {
    vote->calls++;
    cast(vote, (word)target, 1);
}

static word name_at(word address) {
    EACH_RECORD(r)
        if ((word)r->function == address)
            return r->counts.name;
    return 0;
}

static word checksum(const struct file *file, size_t size) {
    const word *words = (const word *)file;
    word sum = size / sizeof(word) - 3;
    for (size_t i = 3; i < size / sizeof(word); i++) {
        sum = (sum ^ words[i]) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 32;
    }
    return sum;
}

static struct counts *counts_at(struct file *file, size_t offset) { return (struct counts *)((char *)file + offset); }

static int is_sound(struct file *file, size_t size) {
    if (size < sizeof *file || size % sizeof(word) || file->magic != MAGIC || file->version != VERSION ||
        file->checksum != checksum(file, size))
        return 0;
    size_t at = sizeof *file;
    while (at + sizeof(struct counts) <= size && (counts_at(file, at)->counters | counts_at(file, at)->votes) < size)
        at += size_of(counts_at(file, at));
    return at == size;
}

// Returns the place of a record's counts, and appends it if it is new. The
// search goes round from the last place found, since the order seldom changes.
static struct counts *find(struct file *file, size_t *size, size_t old_size, size_t *cursor, const struct counts *c) {
    for (size_t searched = sizeof *file; searched < old_size;) {
        if (*cursor >= old_size)
            *cursor = sizeof *file;
        struct counts *old = counts_at(file, *cursor);
        *cursor += size_of(old);
        searched += size_of(old);
        if (old->name == c->name && old->shape == c->shape && old->counters == c->counters && old->votes == c->votes)
            return old;
    }
    struct counts *added = counts_at(file, *size);
    *added = *c;
    *size += size_of(c);
    return added;
}

static void add_counts(struct counts *sum, struct counts *c) {
    for (word i = 0; i < c->counters; i++)
        sum->data[i] += c->data[i];
    for (word i = 0; i < c->votes; i++) {
        struct vote vote = votes_of(c)[i];
        votes_of(sum)[i].calls += vote.calls;
        if (vote.lead)
            cast(&votes_of(sum)[i], name_at(vote.leader), vote.lead);
    }
}

static int add_to_file(int fd, const struct unit *unit, word total) {
    while (flock(fd, LOCK_EXCLUSIVE) != 0)
        if (*__errno_location() != INTERRUPTED)
            return 0;
    long old_size = lseek(fd, 0, FROM_END);
    if (old_size < 0)
        return 0;
    size_t room = sizeof(struct file) + old_size;
    EACH_RECORD(r)
        room += r->unit == unit ? size_of(&r->counts) : 0;
    struct file *file = calloc(room, 1);
    if (!file || pread(fd, file, old_size, 0) != old_size) {
        free(file);
        return 0;
    }
    if (!is_sound(file, old_size)) {
        if (old_size > 0)
            dprintf(2, "lucc profile: replacing %s, which is damaged or from another version\n", unit->path);
        __builtin_memset(file, 0, old_size);
        *file = (struct file){MAGIC, VERSION};
        old_size = sizeof *file;
    }
    size_t size = old_size, cursor = size;
    EACH_RECORD(r)
        if (r->unit == unit)
            add_counts(find(file, &size, old_size, &cursor, &r->counts), &r->counts);
    file->total += total;
    file->checksum = checksum(file, size);
    int ok = pwrite(fd, file, size, 0) == (long)size && ftruncate(fd, size) == 0;
    free(file);
    return ok;
}

static void make_directories(char *path) {
    for (char *p = path + 1; *p; p++) {
        if (*p == '/') {
            *p = 0;
            mkdir(path, 0777);
            *p = '/';
        }
    }
}

__attribute__((destructor(101))) static void write_profiles(void) {
    word total = 0;
    EACH_RECORD(r)
        for (word i = 0; i < r->counts.counters; i++)
            total += r->counts.data[i];
    EACH_RECORD(r) {
        if (!r->unit->runtime) // already written
            continue;
        r->unit->runtime = 0;
        make_directories(r->unit->path);
        int fd = open(r->unit->path, READ_WRITE_CREATE, 0666);
        if (fd < 0 || !add_to_file(fd, r->unit, total))
            dprintf(2, "lucc profile: cannot write %s: %m\n", r->unit->path);
        if (fd >= 0)
            close(fd);
    }
}

static void clear_counts(void) {
    EACH_RECORD(r)
        __builtin_memset(r->counts.data, 0, size_of(&r->counts) - sizeof r->counts);
}

__attribute__((constructor(101))) static void watch_forks(void) { pthread_atfork(0, 0, clear_counts); }
