package control

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/hostconform/hostconform/fakehost/internal/upload"
	"github.com/hostconform/hostconform/fakehost/script"
)

// guard keeps out web pages and those who lack the password, and bounds the body.
func (a *api) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case fromAnotherOrigin(r):
			refuse(w, http.StatusForbidden, "the control routes refuse requests from a web page of another origin")
		case a.config.Password == "" && !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			// A page whose own name was pointed at 127.0.0.1 counts as the same origin. Its name
			// still shows in Host, and it knows no password.
			refuse(w, http.StatusForbidden, "without a password, the control routes answer only as localhost or a loopback address")
		case !a.authorized(r):
			w.Header().Set("WWW-Authenticate", `Basic realm="fakehost"`)
			refuse(w, http.StatusUnauthorized, "the control routes need the host's user name and password")
		default:
			if _, err := upload.Read(r, script.MaxSize); err != nil {
				upload.Refuse(w, r, err, func(status int) { refuse(w, status, err.Error()) })
				return
			}
			next.ServeHTTP(w, r)
		}
	})
}

// fromAnotherOrigin reads the two headers that a browser adds and a page cannot change. Unlike
// http.CrossOriginProtection it refuses GET too, since GET /calls changes the host.
func fromAnotherOrigin(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	return origin != "" && origin != "http://"+r.Host || site == "cross-site" || site == "same-site"
}

// IsLoopback reports whether a host name, without a port, can only mean this machine.
func IsLoopback(hostname string) bool {
	address, err := netip.ParseAddr(hostname)
	return strings.EqualFold(hostname, "localhost") || err == nil && address.IsLoopback()
}

func (a *api) authorized(r *http.Request) bool {
	username, password, _ := r.BasicAuth()
	given, want := username+":"+password, a.config.Username+":"+a.config.Password
	return a.config.Password == "" || subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}
