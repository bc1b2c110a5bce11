// Starts the page at /docs. It is a file because that page allows no inline script.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", deepLinking: true, validatorUrl: null });
