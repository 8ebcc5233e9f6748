package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lucc/internal/testenv"
)

func printed(t *testing.T, stdin string, command ...string) string {
	t.Helper()
	run := exec.Command(command[0], command[1:]...)
	var messages strings.Builder
	run.Stdin, run.Stderr = strings.NewReader(stdin), &messages
	output, err := run.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &messages)
	}
	return string(output)
}

// TestAdviceWorks follows each suggestion of explain, and looks for the optimization.
func TestAdviceWorks(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/advice.cases")
	if err != nil {
		t.Fatal(err)
	}
	choice := regexp.MustCompile(`«([^|]*)\|([^»]*)»`)
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			for _, side := range []string{"$1", "$2"} {
				parts := strings.SplitN(choice.ReplaceAllString(string(file.Data), side), "\n", 4)
				flags, advice, sign, source := strings.Fields(parts[0]+" -xc -"), parts[1], parts[2], parts[3]
				report := printed(t, source, append([]string{"lucc", "explain"}, flags...)...)
				code := printed(t, source, append([]string{"lucc", "-S", "-o", "-"}, flags...)...)
				isFollowed := side == "$2"
				if regexp.MustCompile(advice).MatchString(report) == isFollowed {
					t.Errorf("followed: %v, but advised: %[1]v\n%s", isFollowed, report)
				}
				sentences := regexp.MustCompile(`(?m)^ +\+ .*\n`).FindAllString(report, -1)
				if regexp.MustCompile(sign[1:]).MatchString(strings.Join(sentences, "")+code) != (isFollowed == (sign[0] == '+')) {
					t.Errorf("followed: %v, but the sign %q says otherwise\n%s%s", isFollowed, sign, report, code)
				}
			}
		})
	}
}

// pageTest uses the page as a reader would, and reports in the title.
const pageTest = `<script type="module">
const $ = (id) => document.getElementById(id), seen = [];
const until = async (test) => { while (!test()) await new Response("wait").text(); };
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
await until(() => $("name").textContent === "first");
seen.push($("source").textContent.includes("</scr" + "ipt><img src=x>") && !document.querySelector("img"));
press("j");
await until(() => $("name").textContent === "second");
$("source").querySelector("[data-mark='4']").dispatchEvent(new MouseEvent("mousemove", { bubbles: true }));
seen.push(/imul/.test([...$("assembly").querySelectorAll(".linked")].map((row) => row.textContent)));
while ($("steps").selectedIndex > 1) press("[");
seen.push(/load/.test([...$("ir").querySelectorAll(".removed")].map((row) => row.textContent)));
press("g");
seen.push($("ir").querySelectorAll("path.back").length === 1);
seen.push(/division by 10/.test($("remarks").textContent));
$("made").click();
seen.push(!/division by 10/.test($("remarks").textContent));
$("search").value = "FIR";
$("search").dispatchEvent(new Event("input"));
await until(() => $("name").textContent === "first");
document.title = seen.join(" ");
</script>`

func TestPageInBrowser(t *testing.T) {
	const source = `const char *first(void) { return "</script><img src=x>"; }
int second(long x) {
	int digits = 0;
	for (; x; x /= 10)
		digits++;
	return digits;
}`
	testenv.Tool(t, "chromium")
	dir := t.TempDir()
	page := filepath.Join(dir, "page.html")
	text := printed(t, source, "lucc", "explain", "--html", "-", "-xc", "-")
	if err := os.WriteFile(page, []byte(text+pageTest), 0o666); err != nil {
		t.Fatal(err)
	}
	command := strings.Fields(`chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --virtual-time-budget=20000 --dump-dom`)
	if os.Geteuid() == 0 {
		command = append(command, "--no-sandbox")
	}
	document := printed(t, "", append(command, "--user-data-dir="+filepath.Join(dir, "profile"), "file://"+page)...)
	if title := regexp.MustCompile(`<title>.*</title>`).FindString(document); title != "<title>true true true true true true</title>" {
		t.Errorf("got %s", title)
	}
}
