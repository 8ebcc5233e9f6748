// What tells one shared library's exit handlers from another's, so that they
// run when it is unloaded and not after its code is gone.

void __cxa_finalize(void *handle) __attribute__((weak));

void *__dso_handle = &__dso_handle;

static void run_exit_handlers(void) {
    if (__cxa_finalize)
        __cxa_finalize(__dso_handle);
}

static void (*finalizer)(void) __attribute__((section(".fini_array"), used)) = run_exit_handlers;
