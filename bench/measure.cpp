// Runs a command and writes "SECONDS PEAK_BYTES" to a file.
// Usage: measure REPORT COMMAND...
// A child's peak memory starts from its parent's, so the parent has to be as small as this.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status;
    rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) return 2;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
#ifdef __APPLE__
    const long long unit = 1;
#else
    const long long unit = 1024;
#endif
    FILE* report = fopen(argv[1], "w");
    if (!report) return 2;
    fprintf(report, "%.6f %lld\n", elapsed.count(), usage.ru_maxrss * unit);
    fclose(report);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
