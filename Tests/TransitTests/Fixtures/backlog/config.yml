project_name: "Web"
