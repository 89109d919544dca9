package tool

// View is the MCP App with which a service shows a call.
type View struct {
	HTML    string  `json:"-"`
	Origins Origins `json:"origins"`
	// Failure says why there is no HTML.
	Failure string `json:"failure,omitempty"`
}

// Origins are where a view says that it must reach, as the service wrote them.
type Origins struct {
	Connect  []string `json:"connectDomains,omitempty"`
	Resource []string `json:"resourceDomains,omitempty"`
	Frame    []string `json:"frameDomains,omitempty"`
	Base     []string `json:"baseUriDomains,omitempty"`
}
