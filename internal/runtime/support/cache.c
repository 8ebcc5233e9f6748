// Makes code that a program has written fit to run.

#ifdef __x86_64__
// Instruction fetch sees every store here.
void __clear_cache(void *start, void *end) {}
#endif
