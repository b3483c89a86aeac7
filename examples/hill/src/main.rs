//! Hosts three rounds of 20 seconds, and exits.

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (server, over) = jostle_hill::start(jostle_net::Config::default(), 3, 20 * 60).await?;
    println!("http://{}", server.address());
    Ok(server.run_until(over).await?)
}
