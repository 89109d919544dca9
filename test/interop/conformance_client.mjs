// The conformance suite starts this for each scenario. It hands the scenario to the Go test, which plays the user.
const [test, url] = process.argv.slice(2)
const { MCP_CONFORMANCE_SCENARIO: name, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env
const response = await fetch(test, { method: 'POST', body: JSON.stringify({ ...JSON.parse(context), name, url }) })
process.exitCode = response.ok ? 0 : 1
