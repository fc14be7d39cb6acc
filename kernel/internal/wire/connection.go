package wire

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
)

// Connection is the content of the file by which Jupyter tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"` // "tcp", which "" also means, or "ipc"
	IP        string `json:"ip"`        // for ipc, the start of the sockets' paths; "" is the loopback address
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
	Scheme    string `json:"signature_scheme"` // "" is hmac-sha256
	Key       string `json:"key"`              // "" turns signing off
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (Connection, error) {
	var c Connection
	content, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(content, &c); err != nil {
		return c, fmt.Errorf("%s is not a Jupyter connection file: %w", path, err)
	}
	if c.Transport != "" && c.Transport != "tcp" && c.Transport != "ipc" {
		return c, fmt.Errorf("%s: the transport %q is unknown; use tcp or ipc", path, c.Transport)
	}
	if min(c.Shell, c.Control, c.Stdin, c.IOPub, c.Heartbeat) <= 0 {
		return c, fmt.Errorf("%s lacks a port; a connection file gives shell_port, control_port, stdin_port, iopub_port and hb_port", path)
	}
	return c, nil
}

// Address returns the arguments of net.Listen for one of the ports.
func (c Connection) Address(port int) (network, address string) {
	if c.Transport == "ipc" {
		return "unix", c.IP + "-" + strconv.Itoa(port)
	}
	host := c.IP
	switch host {
	case "":
		host = "127.0.0.1"
	case "*":
		host = ""
	}
	return "tcp", net.JoinHostPort(host, strconv.Itoa(port))
}
