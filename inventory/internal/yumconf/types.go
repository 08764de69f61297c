package yumconf

import (
	"regexp"

	"github.com/updrift/updrift/inventory/internal/conffile"
)

// The options of yum's RepoConf that decide no transaction. One bad value among them
// still makes yum drop the repository, or stop if it stands in [main].
var (
	switches = []string{"async", "check_config_file_age", "ftp_disable_epsv", "gpgcheck", "keepalive", "keepcache", "ssl_check_cert_permissions"}
	types    = []struct {
		keys  []string
		valid *regexp.Regexp
		want  string
	}{
		{[]string{"proxy"}, whole(`(?i)_none_|libproxy|\$.*|(https?|ftp|socks(4a?|5h?)):.*`), "a URL such as http://HOST:PORT, or _none_"},
		{[]string{"timeout"}, whole(`[-+]?` + number), "a number of seconds"},
		{[]string{"retries", "deltarpm_metadata_percentage"}, whole(`\+?\d+|<forever>`), "a whole number"},
		{[]string{"minrate"}, whole(`[-+]?\d+`), "a whole number"},
		{[]string{"deltarpm_percentage"}, whole(`0*(100|\d\d?)`), "a number from 0 to 100"},
		{[]string{"bandwidth"}, whole(number + `\s*[kKmMgG]?`), "a number, or one with the unit k, M or G"},
		{[]string{"throttle"}, whole(number + `\s*[kKmMgG%]?`), "a number, or one with the unit k, M, G or %"},
		{[]string{"ip_resolve"}, whole(`(?i)(ipv)?[46]|whatever`), "4, 6 or whatever"},
		{[]string{"failovermethod"}, whole(`priority|roundrobin`), "priority or roundrobin"},
		{[]string{"http_caching"}, whole(`none|all|(lazy:)?packages`), "all, packages or none"},
		{[]string{"mddownloadpolicy"}, whole(`sqlite|xml`), "sqlite or xml"},
		{[]string{"metadata_expire_filter"}, whole(`never|read-only:(past|present|future)`), "never, or read-only: with past, present or future"},
		{[]string{"mirrorlist_expire"}, whole(`never|-1|` + number + `\s*[smhdSMHD]?`), "a number of seconds, or one with the unit m, h or d"},
	}
)

const number = `(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + pattern + `)$`) }

func checkTypes(v *conffile.Values) {
	for _, key := range switches {
		v.Bool(key, false)
	}
	for _, t := range types {
		for _, key := range t.keys {
			if v.Has(key) && !t.valid.MatchString(v.Text(key, "")) {
				v.Fail(key, t.want)
			}
		}
	}
}
