package main

import (
	"errors"
	"flag"
	"net"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

type webhookOptions struct {
	server webhook.Options
}

func (w *webhookOptions) bind(flags *flag.FlagSet) {
	flags.StringVar(&w.server.CertDir, "webhook-cert-dir", "", "serve the admission webhooks, with tls.crt and tls.key from this `folder`")
	flags.StringVar(&w.server.ClientCAName, "webhook-client-ca", "", "answer only clients with a certificate from the CA in this `file` of that folder")
	flags.Func("webhook-bind-address", "serve the admission webhooks at this `address` (default :9443)", w.setAddress)
}

func (w *webhookOptions) setAddress(address string) error {
	host, port, splitErr := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if splitErr != nil || portErr != nil || number == 0 {
		return errors.New("give a host and a port from 1 to 65535, as in 127.0.0.1:9443 or :9443")
	}
	w.server.Host, w.server.Port = host, int(number)
	return nil
}
