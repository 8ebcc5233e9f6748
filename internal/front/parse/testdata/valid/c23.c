#define HAS_TYPE(e, t) static_assert(_Generic(e, t: 1, default: 0))

constexpr int size = 3;
constexpr struct { int n; double d; } pair = { size + 1, 0.5 };
int table[pair.n];
static_assert(sizeof table == 16, "a member of a constexpr is a constant");

auto inferred = 1.5f;
static const auto text = "abc";
HAS_TYPE(inferred, float);
HAS_TYPE(&text, char *const *);
HAS_TYPE(true, bool);
HAS_TYPE(u8'a', unsigned char);
HAS_TYPE((typeof_unqual(size) *)nullptr, int *);
HAS_TYPE(1 ? nullptr : table, int *);
static_assert(0b1'0 == 2 && alignof(long) == 8);

enum small : unsigned char;
enum small : unsigned char { LAST = 255 };
HAS_TYPE(LAST, enum small);
static_assert(sizeof(enum small) == 1);
struct not_fixed { enum small : 3; };

HAS_TYPE(3wb, _BitInt(3));
HAS_TYPE(3uwb + 1wb, unsigned _BitInt(2));
HAS_TYPE((_BitInt(32))1 + 1, int);
HAS_TYPE((_BitInt(33))1 + 1u, _BitInt(33));
static_assert((unsigned _BitInt(100))-1 >> 99 == 1 && (_BitInt(4))15 == -1 && sizeof(_BitInt(17)) == 4);

struct same { int x; struct same *next; } first;
struct same { int x; struct same *next; } second;

[[nodiscard]] int none();
static_assert(!__builtin_types_compatible_p(typeof(none), int(int)));

void statements([[maybe_unused]] int n, int, ...) {
	int empty[n] = {};
	static int *shared = (static int[]){ 1 };
	constexpr long local = size * 2;
	first = second;
	switch (n) {
	case local: [[fallthrough]];
	default: int after_label [[gnu::unused]] = empty[0] + *shared;
	at_end:
	}
}
