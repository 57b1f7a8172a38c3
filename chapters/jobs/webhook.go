package jobs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
)

// Webhook returns the kind that posts each job's payload to one URL. Its errors
// leave the URL out, since one often holds a secret.
func Webhook(target string) (Work, error) {
	u, err := url.Parse(target)
	if err != nil || u.Hostname() == "" ||
		u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the webhook must be an http or https URL")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return func(ctx context.Context, job Job) error {
		payload := bytes.NewReader(job.Payload)
		r, err := http.NewRequestWithContext(ctx, "POST", target, payload)
		if err != nil {
			return err
		}
		r.Header.Set("Content-Type", "application/octet-stream")
		r.Header.Set("User-Agent", "jobd")
		r.Header.Set("Idempotency-Key", job.ID.String())
		r.Header.Set("Job-Name", url.PathEscape(job.Name))
		if u.User != nil {
			password, _ := u.User.Password()
			r.SetBasicAuth(u.User.Username(), password)
		}
		reply, err := transport.RoundTrip(r) // which follows no redirect
		if err != nil {
			return excuse(err)
		}
		defer reply.Body.Close()
		return verdictOf(reply)
	}, nil
}

// verdictOf turns a webhook's reply into success, a failure or a last failure.
func verdictOf(reply *http.Response) error {
	var body tail
	io.CopyN(&body, reply.Body, maxOutput)
	code := reply.StatusCode
	if code/100 == 2 {
		return nil
	}
	err := body.explain(errors.New("the webhook answered " + reply.Status))
	switch code {
	case http.StatusRequestTimeout, http.StatusConflict,
		http.StatusTooEarly, http.StatusTooManyRequests:
		return err
	}
	if code < 500 {
		return hopeless{err} // the same request would get the same answer
	}
	return err
}
