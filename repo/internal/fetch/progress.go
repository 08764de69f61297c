package fetch

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Progress draws a bar for each running download. A nil Progress draws nothing.
// It holds the terminal only while a download runs, so it needs no closing.
type Progress struct {
	terminal io.Writer

	mu      sync.Mutex
	bars    *mpb.Progress
	running int
}

// NewProgress returns nil unless w is a terminal.
func NewProgress(w io.Writer) *Progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &Progress{terminal: w}
}

func (p *Progress) start(label string, length int64) (advance func(int), finish func()) {
	if p == nil || label == "" {
		return func(int) {}, func() {}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running++; p.running == 1 {
		p.bars = mpb.New(mpb.WithOutput(p.terminal), mpb.WithWidth(30))
	}
	bar := p.bars.AddBar(length,
		mpb.PrependDecorators(decor.Name(label, decor.WCSyncSpaceR)),
		mpb.AppendDecorators(decor.CurrentKibiByte("% .1f")),
		mpb.BarRemoveOnComplete())
	return bar.IncrBy, func() {
		bar.Abort(true)
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.running--; p.running == 0 {
			p.bars.Wait()
		}
	}
}
